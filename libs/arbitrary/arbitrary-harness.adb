with Arbitrary.Choices; use Arbitrary.Choices;
with Nx_Harness;

package body Arbitrary.Harness is

   function Next return Number is (Number (Nx_Harness.Next));

   procedure Report (Value, Low, High : Number) is
   begin
      Nx_Harness.Put ("#" & Value'Image & "," & Low'Image & "," & High'Image);
   end Report;

   procedure Start is
   begin
      Verbose := Next = 1;
      declare
         Seed  : constant Number := Next;
         Count : constant Natural := Natural (Next);
         Given : Numbers (1 .. Count);
      begin
         for Choice of Given loop
            Choice := Next;
         end loop;
         Start (Given, Seed, (if Verbose then Report'Access else null));
      end;
   end Start;

end Arbitrary.Harness;

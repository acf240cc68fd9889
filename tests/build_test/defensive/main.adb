--  Prints which kinds of assertion the profile checks at run time.

with Ada.Assertions;
with Ada.Text_IO; use Ada.Text_IO;
with Probes;
with SPARK.Saturating;

procedure Main with SPARK_Mode => Off is
   procedure Try (Kind : String; Probe : access procedure (X : in out Integer))
   is
      X : Integer := 1;
   begin
      Probe (X);
      Put_Line (Kind & ": ignored");
   exception
      when Ada.Assertions.Assertion_Error =>
         Put_Line (Kind & ": checked");
   end Try;
begin
   Put_Line ("body mode: " & Boolean'Image (SPARK.Body_Mode));
   Put_Line ("2 + 3 =" & Integer'Image (SPARK.Saturating.Add (2, 3)));
   Try ("library precondition", Probes.Library_Precondition'Access);
   Try ("postcondition", Probes.Postcondition'Access);
   Try ("assertion", Probes.Assertion'Access);
end Main;

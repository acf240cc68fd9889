with Arbitrary.Choices; use Arbitrary.Choices;

package body Arbitrary is

   function Int
     (Low : Integer := Integer'First; High : Integer := Integer'Last) return Integer
   is (Integer (Choose (Number (Low), Number (High))));

   function Bool return Boolean is (Choose (0, 1) = 1);

   function Discrete (Low : T := T'First; High : T := T'Last) return T is
     (T'Val (Choose (T'Pos (Low), T'Pos (High))));

   function Real (Low, High : Long_Float) return Long_Float is
      Steps  : constant := 2 ** 53;
      Centre : constant Long_Float := Long_Float'Max (Low, Long_Float'Min (0.0, High));
      Step   : constant Number :=
        Choose ((if Low < Centre then -Steps else 0), (if Centre < High then Steps else 0));
      Limit  : constant Long_Float := (if Step < 0 then Low else High);
      Share  : constant Long_Float := Long_Float (Long_Long_Integer (abs Step)) / Long_Float (Steps);
   begin
      if Low > High then
         raise Constraint_Error with "Arbitrary was given an empty range";
      end if;
      return Long_Float'Max (Low, Long_Float'Min (Centre * (1.0 - Share) + Limit * Share, High));
   end Real;

   function Text
     (Shortest, Longest : Natural; Low : Character := ' '; High : Character := '~')
      return String
   is
      Codes : constant Integers :=
        List (Shortest, Longest, Character'Pos (Low), Character'Pos (High));
   begin
      return Result : String (Codes'Range) do
         for I in Codes'Range loop
            Result (I) := Character'Val (Codes (I));
         end loop;
      end return;
   end Text;

   function List
     (Shortest, Longest : Natural;
      Low : Integer := Integer'First; High : Integer := Integer'Last) return Integers
   is
      Length : constant Natural := Int (Shortest, Longest);
   begin
      return Result : Integers (1 .. Length) do
         for Item of Result loop
            Item := Int (Low, High);
         end loop;
      end return;
   end List;

   function One_Of (Items : Integers) return Integer is
     (Items (Int (Items'First, Items'Last)));

   function Shuffle (Items : Integers) return Integers is
      Result : Integers := Items;
   begin
      for I in Result'Range loop
         declare
            Other : constant Positive := Int (I, Result'Last);
            Item  : constant Integer := Result (Other);
         begin
            Result (Other) := Result (I);
            Result (I) := Item;
         end;
      end loop;
      return Result;
   end Shuffle;

   procedure Assume (Condition : Boolean) is
   begin
      if not Condition then
         raise Retry;
      end if;
   end Assume;

end Arbitrary;

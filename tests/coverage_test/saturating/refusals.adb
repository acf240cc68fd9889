--  The library's preconditions are checked at run time.

with Ada.Assertions;
with SPARK.Saturating; use SPARK.Saturating;

procedure Refusals is
   function Refuses (Call : access function return Integer) return Boolean is
      Unused : Integer;
   begin
      Unused := Call.all;
      return False;
   exception
      when Ada.Assertions.Assertion_Error =>
         return True;
   end Refuses;

   function Abs_Of_First return Integer is (Safe_Abs (Integer'First));
   function Empty_Range return Integer is (Clamp (0, Low => 1, High => -1));
begin
   pragma Assert (Refuses (Abs_Of_First'Access));
   pragma Assert (Refuses (Empty_Range'Access));
end Refusals;

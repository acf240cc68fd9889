with AUnit.Assertions; use AUnit.Assertions;
with AUnit.Test_Caller;
with AUnit.Test_Fixtures;
with SPARK.Saturating; use SPARK.Saturating;

package body Sums is
   type Fixture is new AUnit.Test_Fixtures.Test_Fixture with null record;
   package Caller is new AUnit.Test_Caller (Fixture);

   procedure Stops_At_The_Top (Unused : in out Fixture) is
   begin
      Assert (Add (Integer'Last, 1) = Integer'Last, "the sum passed Integer'Last");
   end Stops_At_The_Top;

   procedure Stops_At_The_Bottom (Unused : in out Fixture) is
   begin
      Assert (Add (Integer'First, -1) = Integer'First, "the sum passed Integer'First");
   end Stops_At_The_Bottom;

   function Suite return AUnit.Test_Suites.Access_Test_Suite is
      Routines : constant AUnit.Test_Suites.Access_Test_Suite := AUnit.Test_Suites.New_Suite;
   begin
      Routines.Add_Test (Caller.Create ("a sum stops at the top", Stops_At_The_Top'Access));
      Routines.Add_Test (Caller.Create ("a sum stops at the bottom", Stops_At_The_Bottom'Access));
      return Routines;
   end Suite;
end Sums;

with SPARK.Saturating; use SPARK.Saturating;

package body Probes with SPARK_Mode is

   procedure Library_Precondition (X : in out Integer) is
   begin
      X := Clamp (0, Low => X, High => 0);
   end Library_Precondition;

   procedure Postcondition (X : in out Integer) is
   begin
      X := Add (X, 1);
   end Postcondition;

   procedure Assertion (X : in out Integer) is
   begin
      X := Add (X, 1);
      pragma Assert (X < 0);
   end Assertion;

end Probes;

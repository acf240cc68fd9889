with SPARK.Saturating; use SPARK.Saturating;

procedure Results is
begin
   pragma Assert (Add (2, 3) = 5);
   pragma Assert (Add (Integer'Last, 1) = Integer'Last);
   pragma Assert (Add (Integer'First, -1) = Integer'First);
   pragma Assert (Subtract (2, 3) = -1);
   pragma Assert (Negate (Integer'First) = Integer'Last);
   pragma Assert (Clamp (-5, Low => 0, High => 9) = 0);
   pragma Assert (Clamp (5, Low => 0, High => 9) = 5);
   pragma Assert (Clamp (15, Low => 0, High => 9) = 9);
   pragma Assert (Safe_Abs (-7) = 7 and then Safe_Abs (7) = 7);
end Results;

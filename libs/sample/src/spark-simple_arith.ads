--  Each operation in its most obvious form: the reference for Fast_Arith.

with Interfaces; use Interfaces;

package SPARK.Simple_Arith with SPARK_Mode, Pure is

   --  The mean, rounded toward zero.
   function Midpoint (A, B : Integer) return Integer is
     (Integer ((Long_Long_Integer (A) + Long_Long_Integer (B)) / 2));

   function Min (A, B : Integer) return Integer is (if A <= B then A else B);

   function Max (A, B : Integer) return Integer is (if A >= B then A else B);

   function Gcd (A, B : Natural) return Natural with
     Post               => Gcd'Result <= Natural'Max (A, B),
     Subprogram_Variant => (Decreases => B);

   function Average (A, B : Unsigned_8) return Unsigned_8 is
     (Unsigned_8 ((Unsigned_16 (A) + Unsigned_16 (B)) / 2));

   function Is_Power_Of_Two (A : Unsigned_8) return Boolean is
     (A in 1 | 2 | 4 | 8 | 16 | 32 | 64 | 128);

   function Majority (A, B, C : Boolean) return Boolean is
     ((A and B) or (A and C) or (B and C));

end SPARK.Simple_Arith;

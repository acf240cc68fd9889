--  The operations of Simple_Arith, with no wider type and no recursion. The
--  contracts only bound the results: equality is for tests to establish.

with Interfaces; use Interfaces;

package SPARK.Fast_Arith with SPARK_Mode, Pure is

   function Midpoint (A, B : Integer) return Integer
     with Post => Midpoint'Result in Integer'Min (A, B) .. Integer'Max (A, B);

   function Min (A, B : Integer) return Integer
     with Post => Min'Result in A | B;

   function Max (A, B : Integer) return Integer
     with Post => Max'Result in A | B;

   function Gcd (A, B : Natural) return Natural
     with Post => (Gcd'Result = 0) = (A = 0 and B = 0);

   function Average (A, B : Unsigned_8) return Unsigned_8
     with Post => Average'Result <= Unsigned_8'Max (A, B);

   function Is_Power_Of_Two (A : Unsigned_8) return Boolean
     with Post => (if Is_Power_Of_Two'Result then A /= 0);

   function Majority (A, B, C : Boolean) return Boolean
     with Post => (if A = B then Majority'Result = A);

end SPARK.Fast_Arith;

package body SPARK.Fast_Arith with SPARK_Mode is

   function Midpoint (A, B : Integer) return Integer is
   begin
      if (A < 0) /= (B < 0) then
         return (A + B) / 2;
      end if;
      return A / 2 + B / 2 + (A rem 2 + B rem 2) / 2;
   end Midpoint;

   function Min (A, B : Integer) return Integer is (Integer'Min (A, B));

   function Max (A, B : Integer) return Integer is (Integer'Max (A, B));

   function Gcd (A, B : Natural) return Natural is
      X    : Natural := A;
      Y    : Natural := B;
      Rest : Natural;
   begin
      while Y /= 0 loop
         pragma Loop_Invariant (B /= 0);
         pragma Loop_Variant (Decreases => Y);
         Rest := X mod Y;
         X := Y;
         Y := Rest;
      end loop;
      return X;
   end Gcd;

   function Average (A, B : Unsigned_8) return Unsigned_8 is
     ((A and B) + Shift_Right (A xor B, 1));

   function Is_Power_Of_Two (A : Unsigned_8) return Boolean is
     (A /= 0 and then (A and (A - 1)) = 0);

   function Majority (A, B, C : Boolean) return Boolean is
     (if A = B then A else C);

end SPARK.Fast_Arith;

package body SPARK.Simple_Arith with SPARK_Mode is

   function Gcd (A, B : Natural) return Natural is
   begin
      return (if B = 0 then A else Gcd (B, A mod B));
   end Gcd;

end SPARK.Simple_Arith;

with Expect;           use Expect;
with Interfaces;       use Interfaces;
with SPARK.Fast_Arith; use SPARK.Fast_Arith;

procedure Results is
   package Bytes is new Equality (Unsigned_8);
begin
   Equal (Midpoint (Integer'Last, Integer'Last - 2), Integer'Last - 1);
   Equal (Midpoint (-3, -4), -3);
   Equal (Gcd (84, 36), 12);
   Bytes.Equal (Average (255, 253), 254);
   Not_Equal (Is_Power_Of_Two (64), Is_Power_Of_Two (65));
   Less (Min (1, 2), Max (1, 2));
   Within_Percent (1, Midpoint (999, 1_002), 1_000);
end Results;

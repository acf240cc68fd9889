--: --skip-model --budget=5
with Expect;
with SPARK.Fast_Arith; use SPARK.Fast_Arith;

procedure Speed is
   Result : Natural := 0 with Volatile;

   procedure Hundred_Divisors is
   begin
      for N in 1 .. 100 loop
         Result := Gcd (N * 7_919, 104_729);
      end loop;
   end Hundred_Divisors;
begin
   Expect.Benchmark
     ("gcd", Hundred_Divisors'Access,
      Iterations => 1_000, Operations => 100, Warm_Up => 10);
   Expect.Equal (Result, 1);
end Speed;

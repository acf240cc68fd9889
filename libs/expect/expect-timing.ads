private package Expect.Timing is

   --  Times the calls in slices, with two fixed probes after each slice. The
   --  result is four whole numbers a slice: its calls, then the nanoseconds of
   --  the calls, of the clock probe and of the crowding probe.
   function Measure (Block : not null access procedure; Iterations : Positive) return String;

end Expect.Timing;

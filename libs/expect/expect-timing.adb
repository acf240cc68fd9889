with Interfaces;   use Interfaces;
with Interfaces.C; use Interfaces.C;

package body Expect.Timing is

   subtype Nanoseconds is Long_Long_Integer;

   Most_Slices    : constant := 50;
   Shortest_Slice : constant Nanoseconds := 10_000;  --  Dwarfs the cost of reading the clock

   type Longs is array (Positive range <>) of long with Convention => C;
   procedure Clock_Gettime (Clock : int; Time : out Longs) with Import, Convention => C;
   procedure Getrusage (Who : int; Usage : out Longs) with Import, Convention => C;

   Wall       : constant := 1;  --  CLOCK_MONOTONIC
   Thread_CPU : constant := 3;  --  CLOCK_THREAD_CPUTIME_ID

   function Now (Clock : int) return Nanoseconds is
      Time : Longs (1 .. 2);
   begin
      Clock_Gettime (Clock, Time);
      return Nanoseconds (Time (1)) * 1_000_000_000 + Nanoseconds (Time (2));
   end Now;

   --  How often this thread has chosen to wait: ru_nvcsw of RUSAGE_THREAD.
   function Waits return long is
      Usage : Longs (1 .. 18);
   begin
      Getrusage (1, Usage);
      return Usage (17);
   end Waits;

   --  Wall time, less the time for which other programs took the core. A block
   --  that waits by itself is charged for all of it.
   function Time_Of (Block : not null access procedure; Calls : Positive) return Nanoseconds is
      Waited    : constant long := Waits;
      CPU_Start : constant Nanoseconds := Now (Thread_CPU);
      Start     : constant Nanoseconds := Now (Wall);
   begin
      for Call in 1 .. Calls loop
         Block.all;
      end loop;
      declare
         Elapsed : constant Nanoseconds := Now (Wall) - Start;
         Worked  : constant Nanoseconds := Now (Thread_CPU) - CPU_Start;
      begin
         return (if Waits = Waited and Worked > 0 then Nanoseconds'Min (Elapsed, Worked) else Elapsed);
      end;
   end Time_Of;

   Cells : array (1 .. 8) of Unsigned_64 := (others => 3) with Volatile;

   --  2,400 steps that each wait for the last, so only the clock's speed counts.
   procedure Clock_Probe is
      K : constant Unsigned_64 := Cells (1);
      X : Unsigned_64 := K;
   begin
      for Turn in 1 .. 300 loop
         X := (((((((X * K xor K) * K xor K) * K xor K) * K xor K) * K xor K) * K xor K) * K xor K) * K xor K;
      end loop;
      Cells (2) := X;
   end Clock_Probe;

   --  Independent steps that fill the core, so a thread that shares it shows.
   procedure Crowding_Probe is
   begin
      for Turn in 1 .. 1_200 loop
         Cells (3) := (Cells (1) + 1) xor (Cells (2) + 2);
         Cells (4) := (Cells (1) + 3) xor (Cells (2) + 4);
         Cells (5) := (Cells (1) + 5) xor (Cells (2) + 6);
         Cells (6) := (Cells (1) + 7) xor (Cells (2) + 8);
      end loop;
   end Crowding_Probe;

   function Measure (Block : not null access procedure; Iterations : Positive) return String is
      Text : String (1 .. Most_Slices * 4 * Nanoseconds'Width);
      Last : Natural := 0;
      Size : Positive := (Iterations - 1) / Most_Slices + 1;
      Left : Natural := Iterations;

      procedure Add (Figure : Nanoseconds) is
         Image : constant String := Nanoseconds'Image (Figure);
      begin
         Text (Last + 1 .. Last + Image'Length) := Image;
         Last := Last + Image'Length;
      end Add;
   begin
      while Left > 0 loop
         declare
            Calls : constant Positive := (if Left / 2 < Size then Left else Size);
            Taken : constant Nanoseconds := Time_Of (Block, Calls);
         begin
            Add (Nanoseconds (Calls));
            Add (Taken);
            Add (Time_Of (Clock_Probe'Access, 1));
            Add (Time_Of (Crowding_Probe'Access, 1));
            Left := Left - Calls;
            if Taken < Shortest_Slice and Size <= Left / 2 then
               Size := 2 * Size;
            end if;
         end;
      end loop;
      return Text (1 .. Last);
   end Measure;

end Expect.Timing;

with Interfaces.C; use Interfaces.C;
with Nx_Tasks;
pragma Unreferenced (Nx_Tasks);
with Nx_Threads;
with System;       use System;

package body Nx_Harness.Tasks is

   --  The loader initialises these, as a task may die before they are elaborated.
   Text   : String (1 .. 400) with Suppress_Initialization;
   Length : Natural := 0 with Atomic;
   Mutex  : array (1 .. 8) of long := (others => 0);

   procedure Note_Death (Description : String) is
      function Try_Lock (It : Address) return int
        with Import, Convention => C, External_Name => "pthread_mutex_trylock";
      Kept : constant Natural := Natural'Min (Description'Length, Text'Length);
   begin
      if Try_Lock (Mutex'Address) = 0 then
         Text (1 .. Kept) := Description (Description'First .. Description'First + Kept - 1);
         Length := Kept;
      end if;
   end Note_Death;

   function Death return String is (Text (1 .. Length));

   package Threads is new Nx_Threads;

   type Time is record
      Seconds, Nanoseconds : long;
   end record with Convention => C;

   --  A periodic task never finishes, so only a task's first delays count.
   Delays_Awaited : constant := 3;
   Longest_Delay  : constant := 250_000_000;

   Delays : Natural := 0;
   pragma Thread_Local_Storage (Delays);

   --  How many such delays have begun and ended.
   Begun, Ended : aliased unsigned := 0 with Atomic;

   procedure Add (To : Address; Amount : unsigned) is
      function Fetch_And_Add (To : Address; Amount : unsigned) return unsigned
        with Import, Convention => Intrinsic, External_Name => "__sync_fetch_and_add_4";
      Before : constant unsigned := Fetch_And_Add (To, Amount);
   begin
      null;
   end Add;

   function Real_Wait (Condition, Lock : Address; Deadline : Time) return int
     with Import, Convention => C, External_Name => "__real_pthread_cond_timedwait";
   pragma Weak_External (Real_Wait);

   --  Every delay of a task comes here, by the linker.
   function Timed_Wait (Condition, Lock : Address; Deadline : Time) return int
     with Export, Convention => C, External_Name => "__wrap_pthread_cond_timedwait";

   function Timed_Wait (Condition, Lock : Address; Deadline : Time) return int is
      procedure Clock_Gettime (Clock : int; Now : out Time) with Import, Convention => C;
      Monotonic : constant := 1;
      Now       : Time;
      Counts    : Boolean;
   begin
      Clock_Gettime (Monotonic, Now);
      Counts := Delays < Delays_Awaited and then Deadline.Seconds - Now.Seconds in -1 .. 1
        and then (Deadline.Seconds - Now.Seconds) * 10 ** 9 + Deadline.Nanoseconds - Now.Nanoseconds <= Longest_Delay;
      Delays := Delays + Boolean'Pos (Counts);
      Add (Begun'Address, Boolean'Pos (Counts));
      return Status : constant int := Real_Wait (Condition, Lock, Deadline) do
         Add (Ended'Address, Boolean'Pos (Counts));
      end return;
   end Timed_Wait;

   procedure Settle is
      procedure Usleep (Microseconds : unsigned) with Import, Convention => C;
      Seen : unsigned;
   begin
      for Turn in 1 .. 1000 loop
         Seen := Ended;
         Threads.Settle;
         exit when Begun = Seen or Length > 0;
         Usleep (1000);
      end loop;
   end Settle;

end Nx_Harness.Tasks;

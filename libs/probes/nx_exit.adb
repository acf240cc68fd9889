with Interfaces.C; use Interfaces.C;
with Nx_Threads;
with System;       use System;

package body Nx_Exit is

   package Threads is new Nx_Threads;

   Mark : Address;

   --  The program may clear its environment later.
   procedure Find_Mark;
   pragma Linker_Constructor (Find_Mark);

   procedure Find_Mark is
      function Getenv (Name : char_array) return Address with Import, Convention => C;
   begin
      Mark := Getenv ("NX_ADA_UNSETTLED" & nul);
   end Find_Mark;

   --  How often the other threads have begun to wait.
   function Waits_Of_Others return long is
      type Usage is array (1 .. 18) of long with Convention => C;
      procedure Getrusage (Who : int; Result : out Usage) with Import, Convention => C;
      Voluntary_Switches : constant := 17;
      Process, Thread    : Usage;
   begin
      Getrusage (0, Process);
      Getrusage (1, Thread);
      return Process (Voluntary_Switches) - Thread (Voluntary_Switches);
   end Waits_Of_Others;

   procedure Write_Counters is
      procedure Dump with Import, Convention => C, External_Name => "__gcov_dump";
      procedure Creat (Path : Address; Mode : unsigned) with Import, Convention => C;
      Before : long;
   begin
      if Mark = Null_Address or else not Threads.Ever_Had_Others then
         return;
      end if;
      Threads.Settle;
      Before := Waits_Of_Others;
      Dump;
      if not Threads.Others_Wait or else Waits_Of_Others /= Before then
         Creat (Mark, 8#600#);
      end if;
   end Write_Counters;

end Nx_Exit;

with Nx_Harness.Callees;
with Nx_Harness.Channel; use Nx_Harness.Channel;
with Nx_Harness.Memory;

package body Nx_Harness.Supervisor is
   use System;

   Tick_Milliseconds : constant := 100;
   Close_On_Exec     : constant := 16#8_0000#;

   function Real_Main (Count : Integer; Arguments, Environment : Address)
     return Integer with Import, Convention => C, External_Name => "__real_main";
   function Fork return Integer with Import, Convention => C;
   procedure Pipe2 (Ends : Address; Flags : Integer) with Import, Convention => C;
   procedure Close (File : Integer) with Import, Convention => C;
   procedure Kill (Process, Signal : Integer) with Import, Convention => C;
   procedure Waitpid (Process : Integer; Status : out Integer; Options : Integer)
     with Import, Convention => C;
   function Poll (Files : Address; Count : Long_Integer; Timeout : Integer)
     return Integer with Import, Convention => C;

   --  Waits until the worker's end of the pipe closes, or a case has run
   --  for Limit ticks since it, or its last call, began.
   function Hangs (Lifeline : Integer; Limit : Number) return Boolean is
      Watched : array (1 .. 2) of Integer := (Lifeline, 0);
      Seen    : Natural := Shared.Cases_Ended;
      Calls   : Natural := Shared.Calls;
      Ticks   : Number := 0;
   begin
      while Poll (Watched'Address, 1, Tick_Milliseconds) <= 0 loop
         Ticks := (if Shared.Busy and Shared.Cases_Ended = Seen and Shared.Calls = Calls then Ticks + 1 else 0);
         Seen := Shared.Cases_Ended;
         Calls := Shared.Calls;
         if Ticks > Limit then
            return True;
         end if;
      end loop;
      return False;
   end Hangs;

   function Main (Count : Integer; Arguments, Environment : Address) return Integer is
      Limit          : Number;
      Ends           : array (1 .. 2) of Integer;
      Worker, Status : Integer;
      Before         : Natural;
      Hung           : Boolean;
   begin
      Open;
      --  The first batch holds the settings.
      if not Receive_Batch then
         return 1;
      end if;
      Limit := Channel.Next / Tick_Milliseconds;
      Callees.Configure;
      Memory.Configure;
      while Receive_Batch loop
         while Has_Case loop
            Before := Shared.Cases_Ended;
            Pipe2 (Ends'Address, Close_On_Exec);
            Worker := Fork;
            if Worker = 0 then
               return Real_Main (Count, Arguments, Environment);
            elsif Worker < 0 then
               return 2;
            end if;
            Close (Ends (2));
            Hung := Hangs (Ends (1), Limit);
            Close (Ends (1));
            if Hung then
               Kill (Worker, 9);
            end if;
            Waitpid (Worker, Status, 0);
            if Shared.Busy then
               End_Case ((if Hung then 'H' else 'C'), Status'Image);
            elsif Shared.Cases_Ended = Before then
               return 1;  --  Elaboration failed.
            end if;
            --  Each further hang would cost the whole limit again.
            while Hung and Has_Case loop
               Shared.Calls := 0;
               End_Case ('U');
            end loop;
            if not (Has_Case and Has_Room) then
               Send_Answers;
            end if;
         end loop;
      end loop;
      return 0;
   end Main;

end Nx_Harness.Supervisor;

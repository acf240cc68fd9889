--  The cases of a batch and their answers, in memory that outlives a worker.
--
--  A batch is its length in four bytes, then a line of numbers for each case.
--  An answer is a line: each value and a tab, a letter for the ending, the
--  number of calls begun, a space and a message.
--
--  The supervisor uses this package before anything is elaborated.

with System;
with System.Storage_Elements; use System.Storage_Elements;

private package Nx_Harness.Channel is

   subtype Buffer is String (1 .. 2 ** 26);

   --  Kept free for the end of an answer.
   Reserve : constant := 2 ** 12;

   type State is record
      Read, Length, Written : Natural;
      Calls                 : Natural;
      Cases_Ended           : Natural;
      Busy                  : Boolean;
   end record with Volatile;

   Shared        : access State;
   Input, Output : access Buffer;

   procedure Open;
   function Receive_Batch return Boolean;
   procedure Send_Answers;

   function Has_Case return Boolean is (Shared.Read < Shared.Length);
   function Has_Room return Boolean is (Shared.Written < Buffer'Last / 16);

   procedure Begin_Case;
   function More return Boolean;
   function Next return Number;
   procedure Write (C : Character);
   procedure Write_Escaped (Text : String);
   procedure End_Case (Ending : Character; Message : String := "");

   --  Zeroed pages, which cost nothing until they are used.
   function Map (Size : Storage_Count; Share : Boolean) return System.Address;

   procedure Silence (Descriptor : Integer);

   --  C's exit, which writes coverage counts and waits for no task.
   procedure Quit (Status : Integer)
     with Import, Convention => C, External_Name => "exit", No_Return;

end Nx_Harness.Channel;

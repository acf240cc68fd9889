--  What a generated main uses to run cases. nx-ada sends each case as a row
--  of whole numbers, and gets back the values printed and how the case ended.

with Ada.Exceptions;

package Nx_Harness is

   type Number is new Long_Long_Long_Integer;

   --  The numbers of the current case, in order.
   function More return Boolean;
   function Next return Number;

   --  Adds one value to the answer.
   procedure Put (Value : String);

   --  These two go round a call under test, in the subprogram that makes it.
   procedure Begin_Call;
   procedure End_Call;

   type Fault is (Own_Precondition, Bad_Argument, Failure);

   --  Whose fault an exception is. It ends the call that was open, and is
   --  always Failure if none was.
   function Classify (E : Ada.Exceptions.Exception_Occurrence) return Fault;

   --  Runs cases, each from the state that elaboration left. Never returns.
   procedure Serve (Run_Case : not null access procedure);

end Nx_Harness;

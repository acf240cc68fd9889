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

   --  The calls of subprograms in this case so far: a cost that no load changes.
   Work : Long_Long_Integer := 0;

   type Fault is (Own_Precondition, Bad_Argument, Failure);

   --  Whose fault an exception is. It ends the call that was open, and is
   --  always Failure if none was.
   function Classify (E : Ada.Exceptions.Exception_Occurrence) return Fault;

   --  These two leave the call open. A refusal is by the precondition of the
   --  operation called, or by a predicate of one of its parameters.
   function Is_Refusal (E : Ada.Exceptions.Exception_Occurrence) return Boolean;

   --  Whether the exception is that one, and does not come from a bad argument.
   function Is_Of (E : Ada.Exceptions.Exception_Occurrence; Id : Ada.Exceptions.Exception_Id) return Boolean;

   --  Runs cases, each from the state that elaboration left. Never returns.
   procedure Serve (Run_Case : not null access procedure);

end Nx_Harness;

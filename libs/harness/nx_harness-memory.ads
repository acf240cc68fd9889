--  Puts the program's data and heap back as elaboration left them, which is
--  far quicker than a new process. nx-ada asks for it only when it has seen,
--  in the program's symbols, that no state can be anywhere else.

private package Nx_Harness.Memory is

   --  nx-ada gives every address as an offset from here.
   Data_Start : Character with Import, External_Name => "__data_start";

   Restores : Boolean := False;

   --  Reads the parts of the data to restore from the current line: an offset
   --  and a length for each. With none, nothing is saved or restored.
   procedure Configure;

   procedure Save;
   procedure Restore;

   --  A variable with no initial value must not inherit that of the last case.
   procedure Clear_Stack;

end Nx_Harness.Memory;

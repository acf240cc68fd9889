--  An exception that nothing handles ends a task in silence. With this package
--  in a program, it calls the procedure that the program exports as
--  "nx_task_died", in that task and with a description.
--
--  A termination handler would not do: it brings the tasking library into every
--  program, comes too late for a task that dies during elaboration, and gives
--  way to any handler of the code under test. Nor would the unhandled action of
--  GNAT.Exception_Actions: the run-time library handles a task's exception, so
--  GNAT 12, 14 and 16 call that action only for the main program's. That leaves
--  the depth of the stack to tell the library's handler from the task's own.

with System;

package Nx_Tasks is

   --  The code of a wrapped subprogram of the run-time library: that of the
   --  shared library if there is one, or else Static. Name ends with a NUL.
   function Original (Name : String; Static : System.Address) return System.Address;

end Nx_Tasks;

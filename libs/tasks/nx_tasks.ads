--  An exception that nothing handles ends a task in silence. With this package
--  in a program, it calls the procedure that the program exports as
--  "nx_task_died", in that task and with a description.
--
--  A termination handler would not do: it brings the tasking library into every
--  program, comes too late for a task that dies during elaboration, and gives
--  way to any handler of the code under test.

with System;

package Nx_Tasks is

   --  The code of a wrapped subprogram of the run-time library: that of the
   --  shared library if there is one, or else Static. Name ends with a NUL.
   function Original (Name : String; Static : System.Address) return System.Address;

end Nx_Tasks;

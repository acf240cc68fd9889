--  The program's real entry. It forks workers before anything is elaborated,
--  so each has tasks and files of its own, and answers for those that die.

with System;

private package Nx_Harness.Supervisor is

   function Main (Count : Integer; Arguments, Environment : System.Address)
     return Integer with Export, Convention => C, External_Name => "__wrap_main";

end Nx_Harness.Supervisor;

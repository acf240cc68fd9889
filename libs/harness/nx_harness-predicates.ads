--  The functions that the compiler makes to check subtype predicates.

with System;

private package Nx_Harness.Predicates is

   --  Reads their number, and the offset of each, from the current line.
   procedure Configure;

   function Includes (Callee : System.Address) return Boolean;

end Nx_Harness.Predicates;

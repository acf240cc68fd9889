--  Subprograms that the compiler makes, and that are not the operation called.

with System;

private package Nx_Harness.Callees is

   --  The one checks a subtype's predicate. The other takes a protected
   --  object's lock, and then calls the operation.
   type Kind is (Predicate, Lock_Taker);

   --  For each kind, reads a number, and so many offsets, from the current line.
   procedure Configure;

   function Is_A (Wanted : Kind; Callee : System.Address) return Boolean;

end Nx_Harness.Callees;

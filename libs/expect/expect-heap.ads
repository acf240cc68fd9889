--  Knows every block that Ada code allocates, as it takes the place of the
--  run-time library's allocator.

with Interfaces.C;
with System;

private package Expect.Heap is

   function Live return Natural;

   --  The totals, in words.
   function Figures return String;

   function Frame (Level : Interfaces.C.unsigned) return System.Address
     with Import, Convention => Intrinsic, External_Name => "__builtin_frame_address";

   --  The live blocks that nothing leads to from the program's data, or from
   --  this task's stack above Stack_From.
   function Unreachable (Stack_From : System.Address) return Natural;

end Expect.Heap;

with Stacks; use Stacks;

package Generators is

   --  With Twins, the top two items are equal.
   function Make (Empty, Single, Full, Twins : Boolean) return Stack;

end Generators;

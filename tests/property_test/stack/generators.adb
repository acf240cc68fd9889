with Arbitrary;

package body Generators is

   function Make (Empty, Single, Full, Twins : Boolean) return Stack is
      Length : constant Count :=
        (if Empty then 0
         elsif Single then 1
         elsif Full then Count'Last
         else Arbitrary.Int (2, Count'Last - 1));
      S : Stack;
   begin
      for Position in 1 .. Length loop
         Push (S, (if Twins and Position = Length then Top (S) else Arbitrary.Int));
      end loop;
      Arbitrary.Assume (Length < 2 or else Twins or else Top (S) /= Element (S, Length - 1));
      return S;
   end Make;

end Generators;

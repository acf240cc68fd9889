--  Building blocks for generators. nx-ada records every choice that they
--  make, so it can replay, shrink and enumerate any value built from them.
--  Choices favour the ends of their range, and shrink towards zero.

package Arbitrary is

   function Int
     (Low : Integer := Integer'First; High : Integer := Integer'Last) return Integer;

   function Bool return Boolean;

   generic
      type T is (<>);
   function Discrete (Low : T := T'First; High : T := T'Last) return T;

   function Real (Low, High : Long_Float) return Long_Float;

   function Text
     (Shortest, Longest : Natural; Low : Character := ' '; High : Character := '~')
      return String;

   type Integers is array (Positive range <>) of Integer;

   function List
     (Shortest, Longest : Natural;
      Low : Integer := Integer'First; High : Integer := Integer'Last) return Integers;

   function One_Of (Items : Integers) return Integer;

   function Shuffle (Items : Integers) return Integers;

   --  Raise it to drop the value being made. nx-ada starts again, at most 100 times.
   Retry : exception;

   --  Raises Retry unless the condition holds.
   procedure Assume (Condition : Boolean);

end Arbitrary;

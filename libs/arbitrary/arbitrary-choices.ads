--  Where choices come from: first those given, then a seed.

package Arbitrary.Choices is

   type Number is new Long_Long_Long_Integer;
   type Numbers is array (Positive range <>) of Number;

   type Observer is access procedure (Value, Low, High : Number);

   --  With a seed of 0, each choice after those given is the one nearest zero.
   procedure Start (Given : Numbers; Seed : Number := 0; Notify : Observer := null);

   function Choose (Low, High : Number) return Number;

end Arbitrary.Choices;

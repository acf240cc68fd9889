--  Where choices come from: first those given, then a seed.

package Arbitrary.Choices is

   type Number is new Long_Long_Long_Integer;
   type Numbers is array (Positive range <>) of Number;

   type Observer is access procedure (Value, Low, High : Number);

   --  With a seed of 0, each choice after those given is the one nearest zero.
   procedure Start (Given : Numbers; Seed : Number := 0; Notify : Observer := null);

   function Choose (Low, High : Number) return Number;

   --  Whether making a value again may give another.
   function Can_Vary return Boolean;

   --  If it is not 0, most random choices lie this near to zero. Values then
   --  repeat, and fit one another as keys, indexes and sizes.
   Reach : Number := 0;

   --  Numbers that the code under test names. Some random choices are one of
   --  these, or next to one.
   Suggested : access constant Numbers;

end Arbitrary.Choices;

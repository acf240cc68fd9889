with Expect;
with SPARK.Bounded_Vectors;

procedure Search is
   package Vectors is new SPARK.Bounded_Vectors (Character, Capacity => 3);
   use Vectors;

   V : Vector;
begin
   for Letter in Character range 'a' .. 'c' loop
      Expect.Equal (Find (V, Letter), 0);
      Append (V, Letter);
      Expect.Equal (Find (V, Letter), Length (V));
   end loop;
end Search;

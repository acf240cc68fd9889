with SPARK.Bounded_Vectors;

procedure Test with SPARK_Mode is
   package Vectors is new SPARK.Bounded_Vectors (Character, Capacity => 4);
   use Vectors;

   V : Vector;
begin
   pragma Assert (SPARK.Body_Mode);

   Append (V, 'a');
   Append (V, 'b');
   Append (V, 'c');
   Append (V, 'b');
   pragma Assert (Element (V, 2) = 'b');
   pragma Assert (Find (V, 'z') = 0);

   --  Only in body mode does the contract say which 'b' is found.
   pragma Assert (Find (V, 'b') = 2);

   --  The supplied configuration keeps the order.
   Delete (V, 2);
   pragma Assert (Length (V) = 3);
   pragma Assert (Element (V, 2) = 'c' and then Element (V, 3) = 'b');
end Test;

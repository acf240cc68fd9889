with SPARK.Bounded_Stacks;

procedure Test with SPARK_Mode is
   package Stacks is new SPARK.Bounded_Stacks (Integer, Capacity => 3);
   use Stacks;

   S : Stack;
begin
   pragma Assert (Is_Empty (S));

   Push (S, 10);
   Push (S, 20);
   Push (S, 30);
   pragma Assert (Is_Full (S) and then Top (S) = 30);

   Swap (S);
   pragma Assert (Top (S) = 20);

   Pop (S);
   pragma Assert (Top (S) = 30 and then Element (S, 1) = 10);

   Clear (S);
   pragma Assert (Size (S) = 0);
end Test;

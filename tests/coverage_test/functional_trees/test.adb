with SPARK.Functional_Trees;

procedure Test with SPARK_Mode is
   package Trees is new SPARK.Functional_Trees (Character);
   use Trees;

   Empty : Tree;
   Leaf  : constant Tree := Put (Empty, Root, '+');
   Half  : constant Tree := Put (Leaf, Left (Root), 'x');
   Sum   : constant Tree := Put (Half, Right (Root), 'y');
   Other : constant Tree := Put (Sum, Root, '*');
begin
   pragma Assert (Get (Other, Root) = '*');
   pragma Assert (Get (Other, Left (Root)) = 'x');
   pragma Assert (Get (Other, Right (Root)) = 'y');

   --  Put leaves its argument as it was.
   pragma Assert (Get (Sum, Root) = '+');
   pragma Assert (not Has (Half, Right (Root)));
end Test;

--  Traversals that take the operation as a generic parameter.

package SPARK.Higher_Order with SPARK_Mode, Pure is

   --  Combines the items from left to right. Holds is the induction
   --  hypothesis: it describes the accumulator after Seen items. Proving an
   --  instance shows that Combine keeps it.
   generic
      type Item is private;
      type Item_Array is array (Positive range <>) of Item;
      type Accumulator is private;
      with function Holds (Acc : Accumulator; Seen : Natural) return Boolean;
      with function Combine (Acc : Accumulator; X : Item) return Accumulator;
   function Fold (Items : Item_Array; Start : Accumulator) return Accumulator
     with Pre  => Holds (Start, 0),
          Post => Holds (Fold'Result, Items'Length);

   generic
      type Item is private;
      type Item_Array is array (Positive range <>) of Item;
      with function Matches (X : Item) return Boolean;
   function Count_If (Items : Item_Array) return Natural with
     Post => Count_If'Result <= Items'Length
       and then (Count_If'Result = 0) =
                  (for all I in Items'Range => not Matches (Items (I)));

end SPARK.Higher_Order;

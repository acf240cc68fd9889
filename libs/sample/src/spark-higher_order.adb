package body SPARK.Higher_Order with SPARK_Mode is

   function Fold (Items : Item_Array; Start : Accumulator) return Accumulator
   is
      Acc : Accumulator := Start;
   begin
      for I in Items'Range loop
         Acc := Combine (Acc, Items (I));
         pragma Loop_Invariant (Holds (Acc, I - Items'First + 1));
      end loop;
      return Acc;
   end Fold;

   function Count_If (Items : Item_Array) return Natural is
      Total : Natural := 0;
   begin
      for I in Items'Range loop
         if Matches (Items (I)) then
            Total := Total + 1;
         end if;
         pragma Loop_Invariant (Total <= I - Items'First + 1);
         pragma Loop_Invariant
           ((Total = 0) =
              (for all J in Items'First .. I => not Matches (Items (J))));
      end loop;
      return Total;
   end Count_If;

end SPARK.Higher_Order;

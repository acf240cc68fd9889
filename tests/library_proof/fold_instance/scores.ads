with SPARK.Higher_Order;
with SPARK.Saturating;

package Scores with SPARK_Mode is

   subtype Score is Natural range 0 .. 100;
   type Score_Array is array (Positive range <>) of Score;

   function Is_Plausible (Sum : Natural; Seen : Natural) return Boolean is
     (Long_Long_Integer (Sum) <= 100 * Long_Long_Integer (Seen));

   function Plus (Sum : Natural; X : Score) return Natural is
     (SPARK.Saturating.Add (Sum, X));

   function Total is new SPARK.Higher_Order.Fold
     (Score, Score_Array, Natural, Holds => Is_Plausible, Combine => Plus);

   function Is_Pass (X : Score) return Boolean is (X >= 50);

   function Passes is new SPARK.Higher_Order.Count_If
     (Score, Score_Array, Matches => Is_Pass);

   --  In range only because of the bound that the fold carries.
   function Mean_Of_Four (Items : Score_Array) return Score is
     (Total (Items, 0) / 4)
     with Pre => Items'Length = 4;

end Scores;

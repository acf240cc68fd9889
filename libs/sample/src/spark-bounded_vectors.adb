package body SPARK.Bounded_Vectors with SPARK_Mode is

   function Find (V : Vector; Value : Item) return Count is
   begin
      for I in 1 .. V.Last loop
         if V.Items (I) = Value then
            return I;
         end if;
         pragma Loop_Invariant (for all J in 1 .. I => V.Items (J) /= Value);
      end loop;
      return 0;
   end Find;

   procedure Append (V : in out Vector; Value : Item) is
   begin
      V.Last := V.Last + 1;
      V.Items (V.Last) := Value;
   end Append;

   procedure Replace (V : in out Vector; Index : Positive; Value : Item) is
   begin
      V.Items (Index) := Value;
   end Replace;

   procedure Delete (V : in out Vector; Index : Positive) is
   begin
      if Stable_Delete then
         V.Items (Index .. V.Last - 1) := V.Items (Index + 1 .. V.Last);
      else
         V.Items (Index) := V.Items (V.Last);
      end if;
      V.Last := V.Last - 1;
   end Delete;

end SPARK.Bounded_Vectors;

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
      --  How many items move from the end to close the gap.
      Moved : constant Count := (if Stable_Delete then V.Last - Index else 1);
   begin
      V.Items (Index .. Index + Moved - 1) :=
        V.Items (V.Last - Moved + 1 .. V.Last);
      V.Last := V.Last - 1;
   end Delete;

end SPARK.Bounded_Vectors;

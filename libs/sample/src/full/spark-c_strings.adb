package body SPARK.C_Strings with SPARK_Mode is

   function Length (Buffer : String) return Natural is
      Next : Positive := Buffer'First;
   begin
      while Buffer (Next) /= NUL loop
         pragma Loop_Invariant (Next in Buffer'Range);
         pragma Loop_Invariant
           (for all I in Buffer'First .. Next => Buffer (I) /= NUL);
         pragma Loop_Variant (Increases => Next);
         Next := Next + 1;
      end loop;
      return Next - Buffer'First;
   end Length;

end SPARK.C_Strings;

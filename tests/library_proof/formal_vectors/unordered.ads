with SPARK.Bounded_Vectors;

package Unordered with SPARK_Mode is

   package Vectors is new SPARK.Bounded_Vectors (Integer, Capacity => 100);
   use Vectors;

   --  False under the supplied configuration, where the second item moves up.
   procedure Drop_First (V : in out Vector) with
     Pre  => Length (V) >= 2,
     Post => Length (V) = Length (V'Old) - 1
       and then Element (V, 1) = Element (V'Old, Length (V'Old));

end Unordered;

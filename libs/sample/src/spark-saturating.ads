--  Integer arithmetic that stops at the ends of the range and never overflows.

package SPARK.Saturating with SPARK_Mode, Pure is

   subtype Wide is Long_Long_Integer;

   function Saturate (X : Wide) return Integer is
     (if X < Wide (Integer'First) then Integer'First
      elsif X > Wide (Integer'Last) then Integer'Last
      else Integer (X));

   function Add (X, Y : Integer) return Integer
     with Post => Add'Result = Saturate (Wide (X) + Wide (Y));

   function Subtract (X, Y : Integer) return Integer
     with Post => Subtract'Result = Saturate (Wide (X) - Wide (Y));

   function Negate (X : Integer) return Integer
     with Post => Negate'Result = Saturate (-Wide (X));

   function Clamp (X, Low, High : Integer) return Integer with
     Pre  => Low <= High,
     Post => Clamp'Result = Integer'Max (Low, Integer'Min (X, High));

   --  Exact, so it refuses the one argument whose magnitude does not fit.
   function Safe_Abs (X : Integer) return Natural with
     Pre  => X /= Integer'First,
     Post => Safe_Abs'Result = abs X;

end SPARK.Saturating;

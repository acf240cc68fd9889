package body SPARK.Saturating with SPARK_Mode is

   function Add (X, Y : Integer) return Integer is
   begin
      if Y > 0 and then X > Integer'Last - Y then
         return Integer'Last;
      elsif Y < 0 and then X < Integer'First - Y then
         return Integer'First;
      end if;
      return X + Y;
   end Add;

   function Subtract (X, Y : Integer) return Integer is
   begin
      if Y < 0 and then X > Integer'Last + Y then
         return Integer'Last;
      elsif Y > 0 and then X < Integer'First + Y then
         return Integer'First;
      end if;
      return X - Y;
   end Subtract;

   function Negate (X : Integer) return Integer is (Subtract (0, X));

   function Clamp (X, Low, High : Integer) return Integer is
     (if X < Low then Low elsif X > High then High else X);

   function Safe_Abs (X : Integer) return Natural is
     (if X < 0 then -X else X);

end SPARK.Saturating;

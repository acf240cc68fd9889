package body SPARK.Functional_Trees with SPARK_Mode is

   function Put (T : Tree; N : Node; Value : Item) return Tree is
      Copy : Tree := T;
   begin
      Copy (N) := (Used => True, Value => Value);
      return Copy;
   end Put;

end SPARK.Functional_Trees;

package body Unordered with SPARK_Mode is

   procedure Drop_First (V : in out Vector) is
   begin
      Delete (V, 1);
   end Drop_First;

end Unordered;

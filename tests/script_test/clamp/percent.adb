with Ada.Command_Line;
with Ada.Text_IO;
with SPARK.Saturating;

procedure Percent is
   Given : constant Integer := Integer'Value (Ada.Command_Line.Argument (1));
begin
   Ada.Text_IO.Put_Line (Integer'Image (SPARK.Saturating.Clamp (Given, 0, 100)));
end Percent;

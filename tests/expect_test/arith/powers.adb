with Expect;
with Interfaces;       use Interfaces;
with SPARK.Fast_Arith; use SPARK.Fast_Arith;

procedure Powers is
begin
   for Byte in Unsigned_8 loop
      Expect.That
        (Is_Power_Of_Two (Byte) = (for some Bit in 0 .. 7 => Byte = 2 ** Bit),
         "wrong for" & Byte'Image);
   end loop;
end Powers;

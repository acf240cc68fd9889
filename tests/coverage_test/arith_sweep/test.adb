--  Fast_Arith against Simple_Arith: on every byte and Boolean, and on the
--  integers near zero and near each end of the range.

with Interfaces; use Interfaces;
with SPARK.Fast_Arith;
with SPARK.Simple_Arith;

procedure Test is
   package Fast renames SPARK.Fast_Arith;
   package Simple renames SPARK.Simple_Arith;

   Reach   : constant := 100;
   Centres : constant array (1 .. 3) of Integer :=
     (Integer'First + Reach, 0, Integer'Last - Reach);

   procedure Compare (A, B : Integer) is
   begin
      pragma Assert (Fast.Midpoint (A, B) = Simple.Midpoint (A, B));
      pragma Assert (Fast.Min (A, B) = Simple.Min (A, B));
      pragma Assert (Fast.Max (A, B) = Simple.Max (A, B));
      pragma Assert
        (if A >= 0 and B >= 0 then Fast.Gcd (A, B) = Simple.Gcd (A, B));
   end Compare;
begin
   pragma Assert (Simple.Midpoint (-3, 0) = -1);
   pragma Assert (Simple.Gcd (84, 36) = 12);

   for X of Centres loop
      for Y of Centres loop
         for A in X - Reach .. X + Reach loop
            for B in Y - Reach .. Y + Reach loop
               Compare (A, B);
            end loop;
         end loop;
      end loop;
   end loop;

   for A in Unsigned_8 loop
      pragma Assert (Fast.Is_Power_Of_Two (A) = Simple.Is_Power_Of_Two (A));
      pragma Assert
        (for all B in Unsigned_8 =>
           Fast.Average (A, B) = Simple.Average (A, B));
   end loop;

   pragma Assert
     (for all A in Boolean =>
        (for all B in Boolean =>
           (for all C in Boolean =>
              Fast.Majority (A, B, C) = Simple.Majority (A, B, C))));
end Test;

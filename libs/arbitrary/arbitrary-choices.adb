with Interfaces; use Interfaces;

package body Arbitrary.Choices is

   Script    : access Numbers;
   Used      : Natural := 0;
   State     : Unsigned_64 := 0;
   Is_Random : Boolean := False;
   Watcher   : Observer;

   procedure Start (Given : Numbers; Seed : Number := 0; Notify : Observer := null) is
   begin
      Script := new Numbers'(Given);
      Used := 0;
      State := Unsigned_64 (Seed);
      Is_Random := Seed /= 0;
      Watcher := Notify;
   end Start;

   --  SplitMix64.
   function Bits return Unsigned_64 is
      Z : Unsigned_64;
   begin
      State := State + 16#9E37_79B9_7F4A_7C15#;
      Z := (State xor Shift_Right (State, 30)) * 16#BF58_476D_1CE4_E5B9#;
      Z := (Z xor Shift_Right (Z, 27)) * 16#94D0_49BB_1331_11EB#;
      return Z xor Shift_Right (Z, 31);
   end Bits;

   function Random (Low, High, Centre : Number) return Number is
      Span   : constant Unsigned_128 := Unsigned_128'Mod (High) - Unsigned_128'Mod (Low);
      Way    : constant Unsigned_64 := (if Span < 16 then 15 else Bits mod 16);
      Offset : Unsigned_128 := Shift_Left (Unsigned_128 (Bits), 64);
      Width  : Unsigned_64 := 1;
   begin
      Offset := Offset + Unsigned_128 (Bits);
      case Way is
         when 0 => return Low;
         when 1 => return High;
         when 2 => return Centre;
         when 3 .. 8 =>
            --  Every order of magnitude is as likely as any other.
            while Width < 126 and then Shift_Right (Span, Natural (Width)) > 0 loop
               Width := Width + 1;
            end loop;
            Offset := Shift_Right (Offset, 127 - Natural (Bits mod Width));
            if Centre = Low or else (Centre < High and then Bits mod 2 = 0) then
               return Centre + Number'Min (Number (Offset), High - Centre);
            end if;
            return Centre + Number'Max (-Number (Offset), Low - Centre);
         when others =>
            if Span < Unsigned_128'Last then
               Offset := Offset mod (Span + 1);
            end if;
            --  The offset itself may not fit in a Number.
            return Low + Number (Offset / 2) + Number (Offset / 2) + Number (Offset mod 2);
      end case;
   end Random;

   function Steered (Low, High, Centre : Number) return Number is
      Value : Number;
   begin
      if Reach > 0 and then High / 2 - Low / 2 > Reach / 2 and then Bits mod 16 > 0 then
         Value := Number (Bits mod Unsigned_64 (Reach + 1));
         return (if Centre > High - Value then High else Centre + Value);
      elsif Suggested /= null and then High / 2 - Low / 2 > 8 and then Bits mod 6 = 0 then
         Value := Suggested (Suggested'First + Natural (Bits mod Suggested'Length));
         Value := Value + (case Bits mod 4 is when 0 => -1, when 1 => 1, when others => 0);
         if Value in Low .. High then
            return Value;
         end if;
      end if;
      return Random (Low, High, Centre);
   end Steered;

   function Can_Vary return Boolean is (Is_Random or else (Script /= null and then Used < Script'Length));

   function Choose (Low, High : Number) return Number is
      function Clamp (Value : Number) return Number is
        (Number'Max (Low, Number'Min (Value, High)));
      Value : Number := Clamp (0);
   begin
      if Low > High then
         raise Constraint_Error with "Arbitrary was given an empty range";
      elsif Script /= null and then Used < Script'Length then
         Value := Clamp (Script (Script'First + Used));
         Used := Used + 1;
      elsif Is_Random then
         Value := Steered (Low, High, Centre => Value);
      end if;
      if Watcher /= null then
         Watcher (Value, Low, High);
      end if;
      return Value;
   end Choose;

end Arbitrary.Choices;

with Ada.Unchecked_Conversion;
with Arbitrary.Choices; use Arbitrary.Choices;

package body Arbitrary.Values is

   --  No wish makes an array longer: it must fit on the stack.
   Longest : constant := 2 ** 16;

   function Between (Low, High : Number) return Set is
     (Count => Boolean'Pos (Low <= High), Parts => (others => (Low, High)), others => <>);

   function From (Low : Number) return Set is (Between (Low, Number'Last));
   function Up_To (High : Number) return Set is (Between (Number'First, High));
   function Every (Step, Rest : Number) return Set is (Step => abs Step, Rest => Rest mod abs Step, others => <>);

   function Is_Free (It : Set) return Boolean is (It.Count = 1 and It.Step = 1 and It.Parts (1) = Whole_Line);

   --  A set that has no room grows to hold more than it should.
   procedure Include (Into : in out Set; Part : Span) is
      Last : Span renames Into.Parts (Spans'Last);
   begin
      if Part.Low > Part.High then
         null;
      elsif Into.Count < Spans'Last then
         Into.Count := Into.Count + 1;
         Into.Parts (Into.Count) := Part;
      else
         Last := (Number'Min (Last.Low, Part.Low), Number'Max (Last.High, Part.High));
      end if;
   end Include;

   function "and" (Left, Right : Set) return Set is
      Result : Set := (if Left.Step > Right.Step then Left else Right);
   begin
      Result.Count := 0;
      for A of Left.Parts (1 .. Left.Count) loop
         for B of Right.Parts (1 .. Right.Count) loop
            Include (Result, (Number'Max (A.Low, B.Low), Number'Min (A.High, B.High)));
         end loop;
      end loop;
      return Result;
   end "and";

   function "or" (Left, Right : Set) return Set is
      Result : Set := (Left.Count, Left.Parts, others => <>);
   begin
      for Part of Right.Parts (1 .. Right.Count) loop
         Include (Result, Part);
      end loop;
      return Result;
   end "or";

   function Hull (It : Set) return Span is
      Result : Span := (Number'Last, Number'First);
   begin
      Assume (It.Count > 0);
      for Part of It.Parts (1 .. It.Count) loop
         Result := (Number'Min (Result.Low, Part.Low), Number'Max (Result.High, Part.High));
      end loop;
      return Result;
   end Hull;

   function Some_Part (It : Set) return Span is
   begin
      Assume (It.Count > 0);
      return It.Parts (if It.Count = 1 then 1 else Positive (Choose (1, Number (It.Count))));
   end Some_Part;

   function Member (It : Set) return Number is
      Part  : constant Span := Some_Part (It);
      Value : Number := Choose (Part.Low, Part.High);
   begin
      if It.Step > 1 then
         Value := Value - (Value - It.Rest) mod It.Step;
         Value := (if Value < Part.Low then Value + It.Step else Value);
         Assume (Value <= Part.High);
      end if;
      return Value;
   end Member;

   function Discrete (Low, High : Number; Wanted : Wishes) return Number is
   begin
      Assume (Low <= High);
      if Wanted.Is_Size then
         declare
            Allowed : constant Set := Wanted.Value and Between (Low, High);
            Least   : constant Number := Number'Min (Number'Max (Hull (Allowed).Low, 0), High);
         begin
            return Member (Allowed and Between (Least - 1, Least + Lengths.High));
         end;
      end if;
      return (if Is_Free (Wanted.Value) then Choose (Low, High) else Member (Wanted.Value and Between (Low, High)));
   end Discrete;

   function To_Bits is new Ada.Unchecked_Conversion (Long_Float, Long_Long_Integer);
   function From_Bits is new Ada.Unchecked_Conversion (Long_Long_Integer, Long_Float);

   function Ordinal (Value : Long_Float) return Number is
     ((if Value < 0.0 then -1 else 1) * Number (To_Bits (abs Value)));

   function Real_At (Place : Number) return Long_Float is
     ((if Place < 0 then -1.0 else 1.0) * From_Bits (Long_Long_Integer (abs Place)));

   function Real (Low, High : Long_Long_Float; Wanted : Wishes) return Long_Float is
      Limit : constant Long_Long_Float := Long_Long_Float (Long_Float'Last);
      Part  : constant Span := Some_Part
        (Wanted.Value and Between (Ordinal (Long_Float (Long_Long_Float'Max (Low, -Limit))),
                                   Ordinal (Long_Float (Long_Long_Float'Min (High, Limit)))));
      Least : constant Long_Float := Real_At (Part.Low);
      Most  : constant Long_Float := Real_At (Part.High);
      function Clamped (Value : Long_Float) return Long_Float is (Long_Float'Max (Least, Long_Float'Min (Value, Most)));
   begin
      --  Whole numbers are the simplest. Ordinals reach the tiny and the huge.
      case Choose (0, 3) is
         when 0 => return Clamped (Long_Float (Long_Long_Integer (Choose (-2 ** 24, 2 ** 24))));
         when 1 => return Arbitrary.Real (Clamped (-1000.0), Clamped (1000.0));
         when 2 => return Arbitrary.Real (Least, Most);
         when others => return Real_At (Choose (Part.Low, Part.High));
      end case;
   end Real;

   function Fixed (Low, High : Number; Small : Long_Float; Wanted : Wishes) return Number is
      Part : constant Span := Some_Part
        (Wanted.Value and Between (Ordinal (Long_Float (Low) * Small), Ordinal (Long_Float (High) * Small)));
      function Steps (Place : Number) return Number is
        (Number'Max (Low, Number'Min (Number (Real_At (Place) / Small), High)));
   begin
      return (if Is_Free (Wanted.Value) then Choose (Low, High) else Choose (Steps (Part.Low), Steps (Part.High)));
   end Fixed;

   function Bounds (Low, High, Base_Low : Number; Wanted : Wishes; Dimensions : Positive) return Span is
      Firsts   : constant Set := Wanted.First and Between (Low, High);
      Lasts    : Set := Wanted.Last and Between (Number'Max (Low - 1, Base_Low), High);
      Possible : constant Set := Wanted.Length and Between (0, Longest)
        and Between (Hull (Lasts).Low - Hull (Firsts).High + 1, Hull (Lasts).High - Hull (Firsts).Low + 1);
      Least    : constant Number := Hull (Possible).Low;
      Usual    : constant Set := Possible and Between
        (Lengths.Low, (if Dimensions = 1 then Lengths.High else Number'Min (Lengths.High, Lengths.Low + 8)));
      Length   : constant Number :=
        Member (if Usual.Count > 0 then Usual else Possible and Up_To (Least + Lengths.High));
      First    : Number;
   begin
      for Part of Lasts.Parts (1 .. Lasts.Count) loop
         Part := (Part.Low - Length + 1, Part.High - Length + 1);
      end loop;
      Lasts.Rest := (Lasts.Rest - Length + 1) mod Lasts.Step;
      First := Member (Firsts and Lasts);
      return (First, First + Length - 1);
   end Bounds;

   function Text return Unbounded_String is
     (To_Unbounded_String (Arbitrary.Text (Natural (Lengths.Low), Natural (Lengths.High), Character'First, Character'Last)));

   function Literal (Image : String) return String is
      Result : String := Image;
   begin
      if Image (Image'First) in ' ' | ''' then
         return Image (Image'First + Boolean'Pos (Image (Image'First) = ' ') .. Image'Last);
      end if;
      for I in Result'First + 1 .. Result'Last loop
         if Result (I) in 'A' .. 'Z' and Result (I - 1) /= '_' then
            Result (I) := Character'Val (Character'Pos (Result (I)) + 32);
         end if;
      end loop;
      return Result;
   end Literal;

   function Character_Image (Code : Number; Type_Name : String) return String is
     (if Code in 32 .. 126 then ''' & Character'Val (Code) & ''' else Type_Name & "'Val (" & Literal (Code'Image) & ")");

   function Real_Image (Value : Long_Long_Float) return String is
      Full : constant String := Value'Image;
      Last : Natural := Full'Last;
      Mark : Natural := Full'Last;
   begin
      while Mark > Full'First and then Full (Mark) /= 'E' loop
         Mark := Mark - 1;
      end loop;
      if Mark = Full'First then
         return Full;
      end if;
      Last := Mark - 1;
      while Full (Last) = '0' and Full (Last - 1) /= '.' loop
         Last := Last - 1;
      end loop;
      return Literal (Full (Full'First .. Last)) & (if Full (Mark .. Full'Last) = "E+00" then "" else Full (Mark .. Full'Last));
   end Real_Image;

   function Text_Image (Value : Unbounded_String) return String is
      Whole : Aggregate;
   begin
      for I in 1 .. Length (Value) loop
         Add_Element (Whole, Literal (I'Image), Character_Image (Character'Pos (Element (Value, I)), "Character"));
      end loop;
      return "Ada.Strings.Unbounded.To_Unbounded_String (" & Image (Whole, "", Quotes => True) & ")";
   end Text_Image;

   procedure Add_Component (To : in out Aggregate; Name, Value : String) is
   begin
      Append (To.Done, (if To.Done = "" then "" else ", ") & Name & " => " & Value);
   end Add_Component;

   procedure Flush (It : in out Aggregate) is
   begin
      if It.First /= "" then
         Add_Component (It, To_String (if It.First = It.Last then It.First else It.First & " .. " & It.Last), To_String (It.Value));
         It.First := Null_Unbounded_String;
      end if;
   end Flush;

   procedure Add_Element (To : in out Aggregate; Index, Value : String) is
   begin
      if To.First = "" or To.Value /= Value then
         Flush (To);
         Set_Unbounded_String (To.First, Index);
         Set_Unbounded_String (To.Value, Value);
      end if;
      Set_Unbounded_String (To.Last, Index);
      To.Has_Only_Letters := To.Has_Only_Letters and then Value'Length = 3 and then Value /= "'""'";
      if To.Has_Only_Letters then
         Append (To.Letters, Value (Value'First + 1));
      end if;
   end Add_Element;

   function Image (Whole : in out Aggregate; If_Empty : String; Quotes : Boolean := False) return String is
   begin
      Flush (Whole);
      --  A literal has no room for the bounds of an empty array that ends below 0.
      if Quotes and Whole.Has_Only_Letters and (Whole.Done /= "" or If_Empty in "" | "1 .. 0 => <>") then
         return '"' & To_String (Whole.Letters) & '"';
      end if;
      return '(' & (if Whole.Done = "" then If_Empty else To_String (Whole.Done)) & ')';
   end Image;

end Arbitrary.Values;

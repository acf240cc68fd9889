--  What the generated makers of values are built from. Each value is a few
--  choices, so it is replayed and shrunk like that of any generator.

with Ada.Strings.Unbounded; use Ada.Strings.Unbounded;
with Arbitrary.Choices;

package Arbitrary.Values is

   subtype Number is Choices.Number;
   use type Number;

   type Span is record
      Low, High : Number;
   end record;

   --  The numbers that a precondition or a predicate leaves. A real number
   --  stands in a set as its ordinal.
   type Set is private;
   All_Numbers : constant Set;

   function From (Low : Number) return Set;
   function Up_To (High : Number) return Set;
   function Above (Low : Number) return Set is (From (Low + 1));
   function Below (High : Number) return Set is (Up_To (High - 1));
   function Every (Step, Rest : Number) return Set;
   function "and" (Left, Right : Set) return Set;
   function "or" (Left, Right : Set) return Set;
   function Only (Value : Number) return Set is (From (Value) and Up_To (Value));
   function Except (Value : Number) return Set is (Below (Value) or Above (Value));

   --  Neighbouring real numbers have neighbouring ordinals.
   function Ordinal (Value : Long_Float) return Number;

   --  Value is for a scalar, or for each element of an array.
   type Wishes is record
      Value, Length, First, Last : Set;
      Is_Size                    : Boolean := False;
   end record;
   Anything, A_Size : constant Wishes;

   --  The lengths of arrays, unless wishes ask for others.
   Lengths : Span := (0, 300);

   --  These raise Retry if nothing meets the wishes.
   function Discrete (Low, High : Number; Wanted : Wishes) return Number;
   function Real (Low, High : Long_Long_Float; Wanted : Wishes) return Long_Float;
   function Fixed (Low, High : Number; Small : Long_Float; Wanted : Wishes) return Number;
   function Bounds (Low, High, Base_Low : Number; Wanted : Wishes; Dimensions : Positive) return Span;
   function Text return Unbounded_String;

   function Elements_Vary return Boolean is (Choices.Choose (0, 3) > 0);
   function Can_Vary return Boolean renames Choices.Can_Vary;

   --  Values as Ada expressions.
   function Literal (Image : String) return String;
   function Character_Image (Code : Number; Type_Name : String) return String;
   function Real_Image (Value : Long_Long_Float) return String;
   function Text_Image (Value : Unbounded_String) return String;

   type Aggregate is limited private;
   procedure Add_Component (To : in out Aggregate; Name, Value : String);
   procedure Add_Element (To : in out Aggregate; Index, Value : String);

   --  With Quotes, a string literal if the elements allow that.
   function Image (Whole : in out Aggregate; If_Empty : String; Quotes : Boolean := False) return String;

private

   type Spans is array (1 .. 12) of Span;
   Whole_Line : constant Span := (Number'First, Number'Last);

   type Set is record
      Count : Natural := 1;
      Parts : Spans := (others => Whole_Line);
      Step  : Number := 1;
      Rest  : Number := 0;
   end record;

   All_Numbers : constant Set := (others => <>);
   Anything    : constant Wishes := (others => <>);
   A_Size      : constant Wishes := (Is_Size => True, others => <>);

   --  Elements that are alike are held back, to be written as one range.
   type Aggregate is limited record
      Done, First, Last, Value, Letters : Unbounded_String;
      Has_Only_Letters                  : Boolean := True;
   end record;

end Arbitrary.Values;

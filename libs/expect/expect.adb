pragma Ada_2022;

with Expect.Heap;
with Expect.Report; use Expect.Report;
with Expect.Timing;

package body Expect is

   procedure Unequal (Actual, Expected, Where : String) is
   begin
      Fail (Where, "expected " & Expected & ", but found " & Actual);
   end Unequal;

   procedure Same (Actual, Other, Where : String) is
   begin
      Fail (Where, "expected anything but " & Other & ", but found " & Actual);
   end Same;

   procedure Not_Less (Actual, Limit, Where : String) is
   begin
      Fail (Where, "expected less than " & Limit & ", but found " & Actual);
   end Not_Less;

   --  The 'Image of a record or an array comes in several lines.
   function Shown (Image : String) return String is
      Line : String (1 .. Image'Length);
      Last : Natural := 0;
   begin
      for Item of Image loop
         if Item /= ASCII.LF then
            Last := Last + 1;
            Line (Last) := Item;
         end if;
      end loop;
      return Trim (Line (1 .. Last));
   end Shown;

   package body Equality is
      procedure Equal (Actual, Expected : Value; Where : String := Source_Location) is
      begin
         if not (Actual = Expected) then
            Unequal (Shown (Actual'Image), Shown (Expected'Image), Where);
         end if;
      end Equal;

      procedure Not_Equal (Actual, Other : Value; Where : String := Source_Location) is
      begin
         if Actual = Other then
            Same (Shown (Actual'Image), Shown (Other'Image), Where);
         end if;
      end Not_Equal;
   end Equality;

   package body Ordering is
      procedure Less (Actual, Limit : Value; Where : String := Source_Location) is
      begin
         if not (Actual < Limit) then
            Not_Less (Shown (Actual'Image), Shown (Limit'Image), Where);
         end if;
      end Less;
   end Ordering;

   package Integers is new Equality (Integer);
   package Booleans is new Equality (Boolean);
   package Characters is new Equality (Character);
   package Integer_Order is new Ordering (Integer);

   procedure Equal (Actual, Expected : Integer; Where : String := Source_Location) renames Integers.Equal;
   procedure Equal (Actual, Expected : Boolean; Where : String := Source_Location) renames Booleans.Equal;
   procedure Equal (Actual, Expected : Character; Where : String := Source_Location) renames Characters.Equal;
   procedure Not_Equal (Actual, Other : Integer; Where : String := Source_Location) renames Integers.Not_Equal;
   procedure Not_Equal (Actual, Other : Boolean; Where : String := Source_Location) renames Booleans.Not_Equal;
   procedure Not_Equal (Actual, Other : Character; Where : String := Source_Location) renames Characters.Not_Equal;
   procedure Less (Actual, Limit : Integer; Where : String := Source_Location) renames Integer_Order.Less;

   --  Float'Image has too few digits to tell two neighbours apart.
   package Reals is new Equality (Long_Float);
   package Real_Order is new Ordering (Long_Float);

   procedure Equal (Actual, Expected : Float; Where : String := Source_Location) is
   begin
      Reals.Equal (Long_Float (Actual), Long_Float (Expected), Where);
   end Equal;

   procedure Not_Equal (Actual, Other : Float; Where : String := Source_Location) is
   begin
      Reals.Not_Equal (Long_Float (Actual), Long_Float (Other), Where);
   end Not_Equal;

   procedure Less (Actual, Limit : Float; Where : String := Source_Location) is
   begin
      Real_Order.Less (Long_Float (Actual), Long_Float (Limit), Where);
   end Less;

   procedure Equal (Actual, Expected : String; Where : String := Source_Location) is
   begin
      if Actual /= Expected then
         Unequal ('"' & Actual & '"', '"' & Expected & '"', Where);
      end if;
   end Equal;

   procedure Not_Equal (Actual, Other : String; Where : String := Source_Location) is
   begin
      if Actual = Other then
         Same ('"' & Actual & '"', '"' & Other & '"', Where);
      end if;
   end Not_Equal;

   procedure That
     (Condition : Boolean;
      Message   : String := "";
      Where     : String := Source_Location) is
   begin
      if not Condition then
         Fail (Where, (if Message = "" then "expected TRUE, but found FALSE" else Message));
      end if;
   end That;

   --  False for a NaN, and for an infinite Expected, which any value is near.
   function Is_Near (Percent, Actual, Expected : Long_Float) return Boolean is
     (Expected'Valid and then 100.0 * abs (Actual - Expected) <= Percent * abs Expected);

   procedure Too_Far (Percent, Actual, Expected, Where : String) is
   begin
      Unequal (Trim (Actual), Trim (Expected) & " within " & Trim (Percent) & "%", Where);
   end Too_Far;

   procedure Within_Percent (Percent, Actual, Expected : Integer; Where : String := Source_Location) is
   begin
      if not Is_Near (Long_Float (Percent), Long_Float (Actual), Long_Float (Expected)) then
         Too_Far (Percent'Image, Actual'Image, Expected'Image, Where);
      end if;
   end Within_Percent;

   procedure Within_Percent (Percent, Actual, Expected : Float; Where : String := Source_Location) is
   begin
      if not Is_Near (Long_Float (Percent), Long_Float (Actual), Long_Float (Expected)) then
         Too_Far (Percent'Image, Actual'Image, Expected'Image, Where);
      end if;
   end Within_Percent;

   procedure Within_Percent
     (Percent : Float; Actual, Expected : Integer; Where : String := Source_Location) is
   begin
      if not Is_Near (Long_Float (Percent), Long_Float (Actual), Long_Float (Expected)) then
         Too_Far (Percent'Image, Actual'Image, Expected'Image, Where);
      end if;
   end Within_Percent;

   procedure Error
     (Block  : not null access procedure;
      Raises : Exception_Id := Null_Id;
      Where  : String := Source_Location)
   is
      function Wanted return String is
        (if Raises = Null_Id then "an exception" else Exception_Name (Raises));
   begin
      Block.all;
      Fail (Where, "expected " & Wanted & ", but none was raised");
   exception
      when Raised : others =>
         if Raises not in Null_Id | Exception_Identity (Raised) then
            Unequal (Exception_Name (Raised) & ": " & Exception_Message (Raised), Wanted, Where);
         end if;
   end Error;

   procedure Benchmark
     (Name       : String;
      Block      : not null access procedure;
      Iterations : Positive := 1_000;
      Operations : Positive := 1;
      Warm_Up    : Natural := 0) is
   begin
      for Call in 1 .. Warm_Up loop
         Block.all;
      end loop;
      Send ("benchmark", Name, Iterations'Image & Operations'Image & Timing.Measure (Block, Iterations));
   end Benchmark;

   function Live_Blocks return Natural is (Heap.Live);

   --  Each of the next three gives the address of its own frame, so that what
   --  ended calls left further down the stack is not taken for pointers.

   function Unreachable return Natural is (Heap.Unreachable (Heap.Frame (0)));

   procedure Clean (Where : String := Source_Location) is
      Lost : constant Natural := Heap.Unreachable (Heap.Frame (0));
   begin
      if Lost > 0 then
         Unequal (Trim (Lost'Image), "0 unreachable blocks", Where);
      end if;
   end Clean;

   procedure Print_Stats (Where : String := Source_Location) is
      Lost : constant Natural := Heap.Unreachable (Heap.Frame (0));
   begin
      Send ("stats", Where, Heap.Figures & "," & Lost'Image & " unreachable");
   end Print_Stats;

   procedure Print_Code is
   begin
      Send ("code", "", "");
   end Print_Code;

end Expect;

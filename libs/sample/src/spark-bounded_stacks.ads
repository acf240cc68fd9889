--  Last in, first out. Position 1 is the bottom of a stack.

generic
   type Item is (<>);
   Capacity : Positive;
package SPARK.Bounded_Stacks with SPARK_Mode is

   subtype Count is Natural range 0 .. Capacity;

   type Stack is private with Default_Initial_Condition => Is_Empty (Stack);

   function Size (S : Stack) return Count;
   function Is_Empty (S : Stack) return Boolean is (Size (S) = 0);
   function Is_Full (S : Stack) return Boolean is (Size (S) = Capacity);

   function Element (S : Stack; Position : Positive) return Item
     with Pre => Position <= Size (S);

   function Top (S : Stack) return Item is (Element (S, Size (S)))
     with Pre => not Is_Empty (S);

   function Same_Bottom (L, R : Stack; Depth : Count) return Boolean is
     (for all P in 1 .. Depth => Element (L, P) = Element (R, P))
     with Ghost, Pre => Depth <= Size (L) and then Depth <= Size (R);

   procedure Push (S : in out Stack; Value : Item) with
     Pre  => not Is_Full (S),
     Post => Size (S) = Size (S'Old) + 1
       and then Top (S) = Value
       and then Same_Bottom (S, S'Old, Size (S'Old));

   procedure Pop (S : in out Stack) with
     Pre  => not Is_Empty (S),
     Post => Size (S) = Size (S'Old) - 1
       and then Same_Bottom (S, S'Old, Size (S));

   procedure Swap (S : in out Stack) with
     Pre  => Size (S) >= 2,
     Post => Size (S) = Size (S'Old)
       and then Top (S) = Element (S'Old, Size (S) - 1)
       and then Element (S, Size (S) - 1) = Top (S'Old)
       and then Same_Bottom (S, S'Old, Size (S) - 2);

   procedure Clear (S : in out Stack) with Post => Is_Empty (S);

private

   type Item_Array is array (1 .. Capacity) of Item;

   type Stack is record
      Items : Item_Array := (others => Item'First);
      Last  : Count := 0;
   end record;

   function Size (S : Stack) return Count is (S.Last);

   function Element (S : Stack; Position : Positive) return Item is
     (S.Items (Position));

end SPARK.Bounded_Stacks;

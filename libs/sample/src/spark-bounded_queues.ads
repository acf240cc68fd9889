--  First in, first out, in a ring buffer. Position 1 is the front.

generic
   type Item is (<>);
   Capacity : Positive;
package SPARK.Bounded_Queues with SPARK_Mode is

   subtype Count is Natural range 0 .. Capacity;

   type Queue is private with Default_Initial_Condition => Length (Queue) = 0;

   function Length (Q : Queue) return Count;

   function Element (Q : Queue; Position : Positive) return Item
     with Pre => Position <= Length (Q);

   procedure Enqueue (Q : in out Queue; Value : Item) with
     Pre  => Length (Q) < Capacity,
     Post => Length (Q) = Length (Q'Old) + 1
       and then Element (Q, Length (Q)) = Value
       and then (for all P in 1 .. Length (Q'Old) =>
                   Element (Q, P) = Element (Q'Old, P));

   procedure Dequeue (Q : in out Queue; Value : out Item) with
     Pre  => Length (Q) > 0,
     Post => Length (Q) = Length (Q'Old) - 1
       and then Value = Element (Q'Old, 1)
       and then (for all P in 1 .. Length (Q) =>
                   Element (Q, P) = Element (Q'Old, P + 1));

private

   subtype Slot is Positive range 1 .. Capacity;
   type Item_Array is array (Slot) of Item;

   type Queue is record
      Items : Item_Array := (others => Item'First);
      Front : Slot := 1;
      Used  : Count := 0;
   end record;

   function Slot_Of (Q : Queue; Position : Slot) return Slot is
     (if Position - 1 <= Capacity - Q.Front then Q.Front + (Position - 1)
      else Position - 1 - (Capacity - Q.Front));

   function Length (Q : Queue) return Count is (Q.Used);

   function Element (Q : Queue; Position : Positive) return Item is
     (Q.Items (Slot_Of (Q, Position)));

end SPARK.Bounded_Queues;

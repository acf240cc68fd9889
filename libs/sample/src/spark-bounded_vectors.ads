--  Sequences indexed from 1. SPARKlib_Config shapes Find and Delete.

with SPARKlib_Config; use SPARKlib_Config;

generic
   type Item is (<>);
   Capacity : Positive;
package SPARK.Bounded_Vectors with SPARK_Mode is

   subtype Count is Natural range 0 .. Capacity;

   type Vector is private
     with Default_Initial_Condition => Length (Vector) = 0;

   function Length (V : Vector) return Count;

   function Element (V : Vector; Index : Positive) return Item
     with Pre => Index <= Length (V);

   function Find (V : Vector; Value : Item) return Count with
     Post =>
       (if Find'Result = 0
        then (for all I in 1 .. Length (V) => Element (V, I) /= Value)
        else Find'Result <= Length (V)
          and then Element (V, Find'Result) = Value
          and then
            (if Reveal_Search_Order then
               (for all I in 1 .. Find'Result - 1 =>
                  Element (V, I) /= Value)));

   procedure Append (V : in out Vector; Value : Item) with
     Pre  => Length (V) < Capacity,
     Post => Length (V) = Length (V'Old) + 1
       and then Element (V, Length (V)) = Value
       and then (for all I in 1 .. Length (V'Old) =>
                   Element (V, I) = Element (V'Old, I));

   procedure Replace (V : in out Vector; Index : Positive; Value : Item) with
     Pre  => Index <= Length (V),
     Post => Length (V) = Length (V'Old)
       and then (for all I in 1 .. Length (V) =>
                   Element (V, I) =
                     (if I = Index then Value else Element (V'Old, I)));

   procedure Delete (V : in out Vector; Index : Positive) with
     Pre  => Index <= Length (V),
     Post => Length (V) = Length (V'Old) - 1
       and then (for all I in 1 .. Length (V) =>
                   Element (V, I) =
                     (if I < Index then Element (V'Old, I)
                      elsif Stable_Delete then Element (V'Old, I + 1)
                      elsif I = Index then Element (V'Old, Length (V'Old))
                      else Element (V'Old, I)));

private

   type Item_Array is array (1 .. Capacity) of Item;

   type Vector is record
      Items : Item_Array := (others => Item'First);
      Last  : Count := 0;
   end record;

   function Length (V : Vector) return Count is (V.Last);

   function Element (V : Vector; Index : Positive) return Item is
     (V.Items (Index));

end SPARK.Bounded_Vectors;

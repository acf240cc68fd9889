with SPARK.Bounded_Queues;

procedure Test with SPARK_Mode is
   package Queues is new SPARK.Bounded_Queues (Integer, Capacity => 2);
   use Queues;

   Q     : Queue;
   Value : Integer;
begin
   Enqueue (Q, 1);
   Enqueue (Q, 2);
   Dequeue (Q, Value);
   pragma Assert (Value = 1);

   --  The third value wraps around to the first slot.
   Enqueue (Q, 3);
   Dequeue (Q, Value);
   pragma Assert (Value = 2);
   Dequeue (Q, Value);
   pragma Assert (Value = 3 and then Length (Q) = 0);
end Test;

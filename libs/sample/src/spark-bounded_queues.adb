package body SPARK.Bounded_Queues with SPARK_Mode is

   procedure Enqueue (Q : in out Queue; Value : Item) is
   begin
      Q.Used := Q.Used + 1;
      Q.Items (Slot_Of (Q, Q.Used)) := Value;
   end Enqueue;

   procedure Dequeue (Q : in out Queue; Value : out Item) is
   begin
      Value := Q.Items (Q.Front);
      Q.Front := (if Q.Front = Capacity then 1 else Q.Front + 1);
      Q.Used := Q.Used - 1;
   end Dequeue;

end SPARK.Bounded_Queues;

driver: contract
with: [SPARK.Bounded_Queues]
declare: package Queues is new SPARK.Bounded_Queues (Integer, Capacity => 8);
subject: Queues

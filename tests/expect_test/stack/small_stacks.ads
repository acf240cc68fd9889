with SPARK.Bounded_Stacks;

package Small_Stacks is new SPARK.Bounded_Stacks (Integer, Capacity => 3);

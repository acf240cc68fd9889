with SPARK.Bounded_Stacks;

package Stacks is new SPARK.Bounded_Stacks (Item => Integer, Capacity => 8);

--  The model of the group "arith": the obvious code in the place of the fast.

with SPARK.Simple_Arith;

package SPARK.Fast_Arith renames SPARK.Simple_Arith;

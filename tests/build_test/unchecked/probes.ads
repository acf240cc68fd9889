--  Each procedure breaks one kind of assertion when X is positive. They hold
--  no provable check, since the message for one would name the prover.

package Probes with SPARK_Mode is
   procedure Library_Precondition (X : in out Integer);
   procedure Postcondition (X : in out Integer) with Post => X < 0;
   procedure Assertion (X : in out Integer);
end Probes;

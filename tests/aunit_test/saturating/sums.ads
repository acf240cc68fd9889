with AUnit.Test_Suites;

package Sums is
   function Suite return AUnit.Test_Suites.Access_Test_Suite;
end Sums;

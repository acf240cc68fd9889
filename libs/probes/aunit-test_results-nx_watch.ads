--  Reports each routine that AUnit runs, whatever the runner and the reporter.
--
--  AUnit starts every suite and records every result by a dispatching call, which
--  no option of the linker can redirect. So this package replaces those entries
--  in the dispatch tables, before the program is elaborated.
--
--  The profiles of the Add procedures differ between releases. The symbols with a
--  dollar sign stand for them, and are filled in from AUnit's own spec.

package AUnit.Test_Results.Nx_Watch is
   procedure Install;
   pragma Linker_Constructor (Install);
end AUnit.Test_Results.Nx_Watch;

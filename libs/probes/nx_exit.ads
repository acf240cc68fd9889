--  Writes gcov's counters as the program ends. If another thread was at work
--  meanwhile, it makes the file that NX_ADA_UNSETTLED names.

package Nx_Exit is
   procedure Write_Counters;
   pragma Linker_Destructor (Write_Counters);
end Nx_Exit;

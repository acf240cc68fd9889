--  A probe is linked into a user's program, whose binder does not know of it.
--  So no probe has code to elaborate, and each starts from the loader.

package Nx_Probe is

   --  Appends one record to the file that NX_ADA_EVENTS names: the process,
   --  the time in microseconds, Kind and Fields.
   procedure Report (Kind : String; Fields : String := "");

   function Field (Text : String) return String;

   --  Ends the program in a way that is neither a pass nor a fault of the code.
   --  It may be called before elaboration.
   procedure Give_Up;

end Nx_Probe;

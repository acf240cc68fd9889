with Ada.Exceptions; use Ada.Exceptions;
with GNAT.Traceback;
with Interfaces.C;   use Interfaces.C;
with System.Machine_Code;

package body Nx_Tasks is
   use System;

   --  The run-time library's outermost handler saves what ended the task.
   Symbol : constant String := "ada__exceptions__save_occurrence";
   pragma Linker_Options ("-Wl,--wrap=" & Symbol);
   pragma Linker_Options ("-ldl");

   procedure Wrap_Save (Target : Address; Source : Exception_Occurrence)
     with Export, External_Name => "__wrap_" & Symbol;
   procedure Real_Save (Target : Address; Source : Exception_Occurrence)
     with Import, External_Name => "__real_" & Symbol;
   procedure Died (Description : String) with Import, External_Name => "nx_task_died";

   function Original (Name : String; Static : Address) return Address is
      function Dlsym (From : long; Name : Address) return Address with Import, Convention => C;
      Next_Library : constant := -1;
      Shared       : constant Address := Dlsym (Next_Library, Name'Address);
   begin
      return (if Shared = Null_Address then Static else Shared);
   end Original;

   --  Under Ravenscar a thread keeps the name of its program.
   function This_Task return String is
      procedure Prctl (Option : int; Name : out char_array) with Import, Convention => C_Variadic_1;
      function Strncmp (Left : char_array; Right : Address; Size : size_t) return int with Import, Convention => C;
      Program  : constant Address with Import, External_Name => "program_invocation_short_name";
      Get_Name : constant := 16;
      Name     : char_array (1 .. 16);
   begin
      Prctl (Get_Name, Name);
      return (if Strncmp (Name, Program, 15) = 0 then "a task" else "the task " & To_Ada (Name));
   end This_Task;

   procedure Wrap_Save (Target : Address; Source : Exception_Occurrence) is
      Code : constant Address := Original (Symbol & ASCII.NUL, Real_Save'Address);
      procedure Save (Target : Address; Source : Exception_Occurrence) with Import, Address => Code;
      --  Ours, the outermost handler's, and the two with which libc starts a thread.
      --  A handler in the task's own code has at least its body's frame more.
      Frames_At_Death : constant := 4;
      Frames : GNAT.Traceback.Tracebacks_Array (1 .. Frames_At_Death + 1);
      Count  : Natural;
   begin
      --  A shared run-time library then calls this in place of its own.
      Machine_Code.Asm (".weak " & Symbol & "; .set " & Symbol & ", __wrap_" & Symbol, Volatile => Standard.True);
      Save (Target, Source);
      GNAT.Traceback.Call_Chain (Frames, Count);
      if Count <= Frames_At_Death and then Exception_Identity (Source) /= Null_Id then
         Died (This_Task & " raised " & Exception_Name (Source) & " : " & Exception_Message (Source));
      end if;
   end Wrap_Save;

end Nx_Tasks;

with GNAT.Exception_Actions;
with Nx_Harness.Callees; use Nx_Harness.Callees;
with Nx_Harness.Channel; use Nx_Harness.Channel;
with Nx_Harness.Memory;
with Nx_Harness.Supervisor;
pragma Unreferenced (Nx_Harness.Supervisor);
with Nx_Harness.Tasks;
with System;

package body Nx_Harness is
   use Ada.Exceptions;

   --  Calls below the last Begin_Call. A message cannot tell the precondition
   --  of the operation called from that of a recursive call, but this can.
   Depth : Integer := 0;
   pragma Thread_Local_Storage (Depth);

   --  Whether the first of them only takes a lock for the second.
   Is_Protected : Boolean := False;
   pragma Thread_Local_Storage (Is_Protected);

   In_Call : Boolean := False;

   --  The caller checks predicates both before a call and, for what the call
   --  changed, after it. Only while this is False is it surely the former.
   May_Have_Run : Boolean := False;

   --  The deepest raise of each kind in this call: a handler that raises an
   --  exception again must not make it look shallow.
   Precondition_Depth, Main_Depth : Integer := 0;

   procedure Enter (Callee, Site : System.Address)
     with Export, Convention => C, External_Name => "__cyg_profile_func_enter";
   procedure Leave (Callee, Site : System.Address)
     with Export, Convention => C, External_Name => "__cyg_profile_func_exit";

   procedure Enter (Callee, Site : System.Address) is
   begin
      Depth := Depth + 1;
      Work := Work + 1;
      if Depth = 1 then
         Is_Protected := Is_A (Lock_Taker, Callee);
         May_Have_Run := May_Have_Run or else not Is_A (Predicate, Callee);
      end if;
   end Enter;

   procedure Leave (Callee, Site : System.Address) is
   begin
      Depth := Depth - 1;
   end Leave;

   function Has (Text, Part : String) return Boolean is
     (for some I in Text'First .. Text'Last - Part'Length + 1 =>
        Text (I) = Part (Part'First)
        and then Text (I .. I + Part'Length - 1) = Part);

   function Starts (Text, Part : String) return Boolean is
     (Text'Length >= Part'Length
      and then Text (Text'First .. Text'First + Part'Length - 1) = Part);

   function Is_Precondition (Message : String) return Boolean is
     (Starts (Message, "failed precondition")
      or else Starts (Message, "failed inherited precondition")
      or else Starts (Message, "failed class-wide precondition"));

   function Is_From_Main (Message : String) return Boolean is
     (Has (Message, "nx_main.adb:"));

   procedure Note_Raise (E : Exception_Occurrence) is
      Message : constant String := Exception_Message (E);
   begin
      if Is_Precondition (Message) then
         --  The caller checks a class-wide precondition, dispatching or not.
         Precondition_Depth := Integer'Max
           (Precondition_Depth,
            Depth - Boolean'Pos (Is_Protected) + Boolean'Pos (Has (Message, " call at ")));
      elsif May_Have_Run and then Has (Message, "Predicate failed") then
         Main_Depth := Integer'Last;
      elsif Is_From_Main (Message) then
         Main_Depth := Integer'Max (Main_Depth, Depth);
      end if;
   end Note_Raise;

   function More return Boolean renames Channel.More;
   function Next return Number renames Channel.Next;

   procedure Put (Value : String) is
   begin
      if Shared.Written + 2 * Value'Length > Output'Last - Reserve then
         raise Program_Error with "the case printed more than 32 MiB";
      end if;
      Write_Escaped (Value);
      Write (ASCII.HT);
   end Put;

   procedure Begin_Call is
   begin
      Shared.Calls := Shared.Calls + 1;
      Depth := 0;
      Precondition_Depth := 0;
      Main_Depth := 0;
      May_Have_Run := False;
      In_Call := True;
   end Begin_Call;

   procedure End_Call is
   begin
      In_Call := False;
   end End_Call;

   function Fault_Of (E : Exception_Occurrence) return Fault is
      Message : constant String := Exception_Message (E);
   begin
      if not In_Call then
         return Failure;
      elsif Is_Precondition (Message) then
         return (if Precondition_Depth <= 1 then Own_Precondition else Failure);
      elsif Is_From_Main (Message) and then Main_Depth = 0 then
         return Bad_Argument;
      else
         return Failure;
      end if;
   end Fault_Of;

   function Classify (E : Exception_Occurrence) return Fault is
   begin
      return Result : constant Fault := Fault_Of (E) do
         End_Call;
      end return;
   end Classify;

   function Is_Refusal (E : Exception_Occurrence) return Boolean is
     (case Fault_Of (E) is
         when Own_Precondition => True,
         when Bad_Argument     => Has (Exception_Message (E), "Predicate failed"),
         when Failure          => False);

   function Is_Of (E : Exception_Occurrence; Id : Exception_Id) return Boolean is
     (Exception_Identity (E) = Id and then Fault_Of (E) = Failure);

   procedure Serve (Run_Case : not null access procedure) is
      Letters : constant array (Fault) of Character := "RAF";

      procedure Finish (Ending : Character; Message : String := "") is
      begin
         --  Memory is restored only in a program with no task.
         if not Memory.Restores then
            Tasks.Settle;
            if Tasks.Death /= "" then
               End_Case ('T', Tasks.Death);
               return;
            end if;
         end if;
         End_Case (Ending, Message);
      end Finish;

      procedure Run_One is
      begin
         Run_Case.all;
         Finish ('P');
      exception
         when E : others =>
            Finish (Letters (Classify (E)),
                    Exception_Name (E) & ": " & Exception_Message (E));
            --  After a wild access, no memory can be trusted.
            if Exception_Identity (E) = Storage_Error'Identity then
               Quit (0);
            end if;
      end Run_One;
   begin
      GNAT.Exception_Actions.Register_Global_Action (Note_Raise'Access);
      Silence (Descriptor => 2);
      Memory.Save;
      loop
         Begin_Case;
         Work := 0;
         Memory.Clear_Stack;
         Run_One;
         exit when not (Memory.Restores and Has_Case and Has_Room);
         Memory.Restore;
      end loop;
      Quit (0);
   end Serve;

end Nx_Harness;

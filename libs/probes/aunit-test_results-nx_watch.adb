with Ada.Tags;
with Ada.Unchecked_Conversion;
with AUnit.Assertions;
with AUnit.Options;
with AUnit.Simple_Test_Cases;
with AUnit.Test_Suites;
with Interfaces.C;
with Nx_Probe;                use Nx_Probe;
with System;                  use System;
with System.Storage_Elements; use System.Storage_Elements;

package body AUnit.Test_Results.Nx_Watch is

   --  The results that the running routine will join. A suite that the routine
   --  itself runs has others, and is the routine's own business.
   Pending : Address;

   function Is_Inner (Results : Address) return Boolean is (Pending /= Null_Address and then Pending /= Results);

   function Field (Text : Message_String) return String is (Field (if Text = null then "" else Text.all));

   procedure Finish (Results : Address; Kind : String; Test, Routine : Message_String; More : String := "") is
   begin
      if not Is_Inner (Results) then
         Pending := Null_Address;
         Report (Kind, Field (Test) & Field (Routine) & More);
      end if;
   end Finish;

   procedure Watch_Suite
     (Suite   : access Test_Suites.Test_Suite;
      Options : AUnit.Options.AUnit_Options;
      R       : in out Result'Class;
      Outcome : out Status)
   is
      Is_Outer : constant Boolean := not Is_Inner (R'Address);
   begin
      if Is_Outer then
         Report ("enter");
      end if;
      Test_Suites.Run (Suite, Options, R, Outcome);
      if Is_Outer then
         Report ("leave");
      end if;
   end Watch_Suite;

   procedure Watch_Start (R : in out Result; Subtest_Count : Ada_Containers.Count_Type) is
      use Simple_Test_Cases;
      use type Assertions.Test_Access;
      Test : constant Assertions.Test_Access := Assertions.Current_Test;
   begin
      if not Is_Inner (R'Address) and then Test /= null and then Test.all in Test_Case'Class then
         Pending := R'Address;
         Report ("start", Field (Test_Case'Class (Test.all).Name) & Field (Test_Case'Class (Test.all).Routine_Name));
      end if;
      Start_Test (R, Subtest_Count);
   end Watch_Start;

   procedure Watch_Success ($Add_Success_Profile) is
   begin
      Finish (R'Address, "passed", Test_Name, Routine_Name);
      Add_Success ($Add_Success_Names);
   end Watch_Success;

   procedure Watch_Failure ($Add_Failure_Profile) is
   begin
      Finish (R'Address, "failed", Test_Name, Routine_Name,
              Field (Failure.Message) & Field (Failure.Source_Name) & Field (Natural'Image (Failure.Line)));
      Add_Failure ($Add_Failure_Names);
   end Watch_Failure;

   procedure Watch_Error ($Add_Error_Profile) is
   begin
      Finish (R'Address, "raised", Test_Name, Routine_Name,
              Field (Error.Exception_Name) & Field (Error.Exception_Message));
      Add_Error ($Add_Error_Names);
   end Watch_Error;

   procedure Replace (Tag : Ada.Tags.Tag; Old, By : Address) is
      use Interfaces.C;
      function Getpagesize return int with Import, Convention => C;
      function Mprotect (Page : Address; Size : size_t; Rights : int) return int with Import, Convention => C;
      function To_Address is new Ada.Unchecked_Conversion (Ada.Tags.Tag, Address);
      --  The page may hold code too.
      All_Rights : constant := 7;
      Size       : constant Storage_Offset := Storage_Offset (Getpagesize);
      Table      : array (1 .. 100) of Address with Import, Volatile, Address => To_Address (Tag);
   begin
      for Slot in Table'Range loop
         if Table (Slot) = Old then
            exit when Mprotect (Table (Slot)'Address - Table (Slot)'Address mod Size, size_t (Size), All_Rights) /= 0;
            Table (Slot) := By;
            return;
         end if;
      end loop;
      --  Unwatched, a failed routine could pass.
      Give_Up;
   end Replace;

   procedure Install is
   begin
      Replace (Test_Suites.Test_Suite'Tag, Test_Suites.Run'Address, Watch_Suite'Address);
      Replace (Result'Tag, Add_Success'Address, Watch_Success'Address);
      Replace (Result'Tag, Add_Failure'Address, Watch_Failure'Address);
      Replace (Result'Tag, Add_Error'Address, Watch_Error'Address);
      Replace (Result'Tag, Start_Test'Address, Watch_Start'Address);
   end Install;

end AUnit.Test_Results.Nx_Watch;

with Interfaces.C; use Interfaces.C;
with System;       use System;

package body Expect.Report is

   function Getenv (Name : char_array) return Address with Import, Convention => C;
   function Fopen (Name : Address; Mode : char_array) return Address with Import, Convention => C;
   procedure Fputc (Code : int; File : Address) with Import, Convention => C;
   procedure Fclose (File : Address) with Import, Convention => C;
   procedure Leave (Status : int) with Import, Convention => C, External_Name => "exit", No_Return;
   function Standard_Error return Address
     with Import, Convention => C, External_Name => "__gnat_constant_stderr";

   --  A longer text is cut, so that a failure stays readable.
   Longest : constant := 4_000;

   Most_Events : constant := 10_000;
   Events      : Natural := 0;

   procedure Put (File : Address; Text : String; Ending : Character) is
      Hex : constant String := "0123456789abcdef";
   begin
      for Item of Text (Text'First .. Text'First - 1 + Natural'Min (Text'Length, Longest)) loop
         if Item < ' ' then
            for Part of String'("\x" & Hex (Character'Pos (Item) / 16 + 1) & Hex (Character'Pos (Item) mod 16 + 1)) loop
               Fputc (Character'Pos (Part), File);
            end loop;
         else
            Fputc (Character'Pos (Item), File);
         end if;
      end loop;
      Fputc (Character'Pos (Ending), File);
   end Put;

   procedure Send (Kind, Subject, Details : String) is
      Name : constant Address := Getenv (To_C ("EXPECT_REPORT"));
      Own  : constant Address := (if Name = Null_Address then Null_Address else Fopen (Name, To_C ("a")));
      File : constant Address := (if Own = Null_Address then Standard_Error else Own);
   begin
      Put (File, Kind, ASCII.HT);
      Put (File, Subject, ASCII.HT);
      Put (File, Details, ASCII.LF);
      if Own /= Null_Address then
         Fclose (Own);
      end if;
      Events := Events + 1;
      if Events = Most_Events + 1 then
         Fail ("", "more than the limit of" & Most_Events'Image & " calls of Benchmark, Print_Stats and Print_Code");
      end if;
   end Send;

   procedure Fail (Where, Message : String) is
   begin
      Send ("failure", Where, Message);
      Leave (1);
   end Fail;

   procedure Task_Died (Description : String) is
   begin
      Fail ("", Description);
   end Task_Died;

   function Trim (Image : String) return String is
     (if Image /= "" and then Image (Image'First) = ' ' then Image (Image'First + 1 .. Image'Last) else Image);

end Expect.Report;

--  Tells the runner what happened, as lines of three tab-separated fields in the
--  file that EXPECT_REPORT names. It uses no heap, whose blocks tests count.

private package Expect.Report is

   procedure Send (Kind, Subject, Details : String);

   procedure Fail (Where, Message : String) with No_Return;

   --  Without the space that 'Image puts before a number.
   function Trim (Image : String) return String;

private
   procedure Task_Died (Description : String) with Export, External_Name => "nx_task_died";
end Expect.Report;

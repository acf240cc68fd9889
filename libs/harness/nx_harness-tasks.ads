--  The other tasks of a worker.

private package Nx_Harness.Tasks is

   --  Lets them finish what the case has set going: waits until they all wait,
   --  or the process has worked for another 50 ms. Short delays are waited for.
   procedure Settle;

   --  What ended the first of them to die of an exception, or "".
   function Death return String;

private
   procedure Note_Death (Description : String) with Export, External_Name => "nx_task_died";
end Nx_Harness.Tasks;

--  Nx_Tasks calls this.
procedure Nx_Task_Died (Description : String) with Export, External_Name => "nx_task_died";

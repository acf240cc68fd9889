with Nx_Probe; use Nx_Probe;

procedure Nx_Task_Died (Description : String) is
begin
   Report ("task", Field (Description));
end Nx_Task_Died;

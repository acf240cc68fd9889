with AUnit.Reporter.Text;
with AUnit.Run;
with Sums;

procedure Test is
   procedure Run is new AUnit.Run.Test_Runner (Sums.Suite);
   Reporter : AUnit.Reporter.Text.Text_Reporter;
begin
   Run (Reporter);
end Test;

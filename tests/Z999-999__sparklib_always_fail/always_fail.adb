--  Compiled only so that the compiler prints its version. Any output fails
--  this test, so a runner that reports a pass here is broken.

procedure Always_Fail is
begin
   null;
end Always_Fail;

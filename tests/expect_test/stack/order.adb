with Expect;
with Small_Stacks; use Small_Stacks;

procedure Order is
   S : Stack;

   procedure Push_One_More is
   begin
      Push (S, 40);
   end Push_One_More;
begin
   Push (S, 10);
   Push (S, 20);
   Push (S, 30);
   Expect.That (Is_Full (S), "three items fill the stack");
   Expect.Error (Push_One_More'Access);

   Swap (S);
   Expect.Equal (Top (S), 20);
   Pop (S);
   Expect.Equal (Top (S), 30);
end Order;

with Ada.Unchecked_Deallocation;
with Expect;
with Small_Stacks; use Small_Stacks;

procedure Memory is
   type Stack_Access is access Stack;
   procedure Free is new Ada.Unchecked_Deallocation (Stack, Stack_Access);

   Before : constant Natural := Expect.Live_Blocks;
   S      : Stack_Access := new Stack;
begin
   --  A bounded stack takes no block besides its own.
   Push (S.all, 1);
   Expect.Equal (Expect.Live_Blocks, Before + 1);
   Expect.Print_Stats;

   Free (S);
   Expect.Equal (Expect.Live_Blocks, Before);
   Expect.Clean;
end Memory;

package body SPARK.Bounded_Stacks with SPARK_Mode is

   procedure Push (S : in out Stack; Value : Item) is
   begin
      S.Last := S.Last + 1;
      S.Items (S.Last) := Value;
   end Push;

   procedure Pop (S : in out Stack) is
   begin
      S.Last := S.Last - 1;
   end Pop;

   procedure Swap (S : in out Stack) is
      Upper : constant Item := S.Items (S.Last);
   begin
      S.Items (S.Last) := S.Items (S.Last - 1);
      S.Items (S.Last - 1) := Upper;
   end Swap;

   procedure Clear (S : in out Stack) is
   begin
      S.Last := 0;
   end Clear;

end SPARK.Bounded_Stacks;

with Interfaces.C; use Interfaces.C;
with Nx_Tasks;
pragma Unreferenced (Nx_Tasks);
with Nx_Threads;
with System;       use System;

package body Nx_Harness.Tasks is

   --  The loader initialises these, as a task may die before they are elaborated.
   Text   : String (1 .. 400);
   Length : Natural := 0 with Atomic;
   Mutex  : array (1 .. 8) of long := (others => 0);

   procedure Note_Death (Description : String) is
      function Try_Lock (It : Address) return int
        with Import, Convention => C, External_Name => "pthread_mutex_trylock";
      Kept : constant Natural := Natural'Min (Description'Length, Text'Length);
   begin
      if Try_Lock (Mutex'Address) = 0 then
         Text (1 .. Kept) := Description (Description'First .. Description'First + Kept - 1);
         Length := Kept;
      end if;
   end Note_Death;

   function Death return String is (Text (1 .. Length));

   package Threads is new Nx_Threads;

   procedure Settle renames Threads.Settle;

end Nx_Harness.Tasks;

with Interfaces.C; use Interfaces.C;
with Nx_Tasks;
pragma Unreferenced (Nx_Tasks);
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

   --  Path names a thread's "stat" file, whose state follows its name in brackets.
   function Is_Working (Path : Address) return Boolean is
      function Open (Path : Address; Flags : int) return int with Import, Convention => C_Variadic_2;
      procedure Read (File : int; Data : Address; Size : size_t) with Import, Convention => C;
      procedure Close (File : int) with Import, Convention => C;
      File : constant int := Open (Path, Flags => 0);
      Line : String (1 .. 32) := (others => ' ') with Volatile;
   begin
      Read (File, Line'Address, Line'Length);
      Close (File);
      return (for some I in 1 .. Line'Last - 2 => Line (I) = ')' and then Line (I + 2) in 'R' | 'D');
   end Is_Working;

   --  The caller is one of them.
   function Working_Threads return Natural is
      type Path_List is array (Positive) of Address;
      type Matches is record
         Count : size_t := 0;
         Paths : Address := Null_Address;
         Rest  : char_array (1 .. 64) := (others => nul);
      end record with Convention => C;
      procedure Glob (Pattern : char_array; Flags : int; On_Error : Address; Found : in out Matches)
        with Import, Convention => C;
      procedure Globfree (Found : in out Matches) with Import, Convention => C;
      Found : Matches;
   begin
      Glob (To_C ("/proc/self/task/*/stat"), 0, Null_Address, Found);
      declare
         Paths : Path_List with Import, Address => Found.Paths;
      begin
         return Total : Natural := 0 do
            for Path of Paths (1 .. Natural (Found.Count)) loop
               Total := Total + Boolean'Pos (Is_Working (Path));
            end loop;
            Globfree (Found);
         end return;
      end;
   end Working_Threads;

   --  Where glibc has this flag, it saves a look at /proc.
   Never_Had_Threads : char with Import, External_Name => "__libc_single_threaded";
   pragma Weak_External (Never_Had_Threads);

   procedure Settle is
      function Clock return long with Import, Convention => C;
      procedure Usleep (Microseconds : unsigned) with Import, Convention => C;
      Deadline : constant long := Clock + 50_000;
   begin
      if Never_Had_Threads'Address /= Null_Address and then Never_Had_Threads /= nul then
         return;
      end if;
      --  Twice, as a thread may wake one that was counted already, and then wait.
      while (Working_Threads > 1 or else Working_Threads > 1) and Clock < Deadline loop
         Usleep (100);
      end loop;
   end Settle;

end Nx_Harness.Tasks;

with Interfaces.C; use Interfaces.C;
with System;       use System;

package body Nx_Threads is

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
      procedure Glob (Pattern : Address; Flags : int; On_Error : Address; Found : in out Matches)
        with Import, Convention => C;
      procedure Globfree (Found : in out Matches) with Import, Convention => C;
      Pattern : aliased constant String := "/proc/self/task/*/stat" & ASCII.NUL;
      Found   : Matches;
   begin
      Glob (Pattern'Address, 0, Null_Address, Found);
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
   Single_Threaded : char with Import, External_Name => "__libc_single_threaded";
   pragma Weak_External (Single_Threaded);

   function Ever_Had_Others return Boolean is (Single_Threaded'Address = Null_Address or else Single_Threaded = nul);

   --  Twice, as a thread may wake one that was counted already, and then wait.
   function Others_Wait return Boolean is (Working_Threads <= 1 and then Working_Threads <= 1);

   procedure Settle is
      function Clock return long with Import, Convention => C;
      procedure Usleep (Microseconds : unsigned) with Import, Convention => C;
      Deadline : constant long := Clock + 50_000;
   begin
      while Ever_Had_Others and then not Others_Wait and then Clock < Deadline loop
         Usleep (100);
      end loop;
   end Settle;

end Nx_Threads;

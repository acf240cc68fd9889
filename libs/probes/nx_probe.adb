with Interfaces.C; use Interfaces.C;
with System;       use System;

package body Nx_Probe is

   Longest_Field : constant := 8_000;

   Path : Address;

   --  The program may clear its environment later.
   procedure Find_Path;
   pragma Linker_Constructor (Find_Path);

   procedure Find_Path is
      function Getenv (Name : Address) return Address with Import, Convention => C;
      Name : aliased constant String := "NX_ADA_EVENTS" & ASCII.NUL;
   begin
      Path := Getenv (Name'Address);
   end Find_Path;

   function Field (Text : String) return String is
      Length : constant Natural := Natural'Min (Text'Length, Longest_Field);
   begin
      return Natural'Image (Length) & ':' & Text (Text'First .. Text'First + Length - 1);
   end Field;

   function Microseconds return Long_Long_Integer is
      type Timespec is record
         Seconds, Nanoseconds : long;
      end record with Convention => C;
      procedure Clock_Gettime (Clock : int; Time : out Timespec) with Import, Convention => C;
      Monotonic : constant := 1;
      Now       : Timespec;
   begin
      Clock_Gettime (Monotonic, Now);
      return Long_Long_Integer (Now.Seconds) * 1_000_000 + Long_Long_Integer (Now.Nanoseconds) / 1_000;
   end Microseconds;

   procedure Give_Up is
      procedure Perror (Text : Address) with Import, Convention => C;
      procedure Send (Signal : int) with Import, Convention => C, External_Name => "raise";
      Text : aliased constant String := "nx-ada cannot watch this program" & ASCII.NUL;
      Kill : constant := 9;
   begin
      Perror (Text'Address);
      Send (Kill);
   end Give_Up;

   procedure Report (Kind : String; Fields : String := "") is
      function Getpid return Integer with Import, Convention => C;
      function Open (Path : Address; Flags : int) return int with Import, Convention => C_Variadic_2;
      function Write (File : int; Data : Address; Size : size_t) return long with Import, Convention => C;
      procedure Close (File : int) with Import, Convention => C;
      Append : constant := 8#2001#;
      Text   : constant String :=
        Field (Integer'Image (Getpid)) & Field (Long_Long_Integer'Image (Microseconds)) & Field (Kind) & Fields & ASCII.LF;
      File   : int;
   begin
      if Path = Null_Address then
         return;
      end if;
      File := Open (Path, Append);
      --  A failure that is lost would leave a pass.
      if Write (File, Text'Address, Text'Length) /= Text'Length then
         Give_Up;
      end if;
      Close (File);
   end Report;

end Nx_Probe;

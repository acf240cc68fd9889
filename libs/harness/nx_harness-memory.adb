with Nx_Harness.Channel;      use Nx_Harness.Channel;
with System;                  use System;
with System.Storage_Elements; use System.Storage_Elements;

package body Nx_Harness.Memory is

   procedure Copy (To, From : Address; Size : Storage_Count)
     with Import, Convention => C, External_Name => "memcpy";
   procedure Fill (To : Address; Byte : Integer; Size : Storage_Count)
     with Import, Convention => C, External_Name => "memset";

   type Part is record
      Start, Saved : Address;
      Size         : Storage_Count;
   end record;
   type Part_List is array (1 .. 2 ** 20) of Part;

   Part_Store : Address := Null_Address;
   Part_Count : Natural := 0;

   --  The linker sends malloc here. The heap is one block, and its books are
   --  ordinary data, so that both are restored with the rest.
   Heap_Size : constant := 2 ** 33;
   Heap      : Address := Null_Address;
   Heap_Used : Storage_Count := 0;

   --  A block of class N holds 2 ** N bytes.
   subtype Class is Natural range 4 .. 32;
   Free_Blocks : array (Class) of Address := (others => Null_Address);

   type Header is record
      Next_Free : Address;
      Kind      : Class;
      Is_Live   : Boolean;
   end record;
   Header_Size : constant := 16;

   function Real_Malloc (Size : Storage_Offset) return Address
     with Import, Convention => C, External_Name => "__real_malloc";
   function Real_Realloc (Block : Address; Size : Storage_Offset) return Address
     with Import, Convention => C, External_Name => "__real_realloc";
   procedure Real_Free (Block : Address)
     with Import, Convention => C, External_Name => "__real_free";

   function Malloc (Size : Storage_Offset) return Address
     with Export, Convention => C, External_Name => "__wrap_malloc";
   function Realloc (Block : Address; Size : Storage_Offset) return Address
     with Export, Convention => C, External_Name => "__wrap_realloc";
   procedure Free (Block : Address)
     with Export, Convention => C, External_Name => "__wrap_free";

   function Is_Ours (Block : Address) return Boolean is
     (Restores and then Block - Heap in 0 .. Heap_Size);

   function Malloc (Size : Storage_Offset) return Address is
      Kind  : Class := Class'First;
      Block : Address;
   begin
      if not Restores then
         return Real_Malloc (Size);
      elsif Size not in 0 .. 2 ** Class'Last then
         return Null_Address;
      end if;
      while 2 ** Kind < Size loop
         Kind := Kind + 1;
      end loop;
      Block := Free_Blocks (Kind);
      if Block = Null_Address then
         if Heap_Used + Header_Size + 2 ** Kind > Heap_Size then
            return Null_Address;
         end if;
         Block := Heap + Heap_Used + Header_Size;
         Heap_Used := Heap_Used + Header_Size + 2 ** Kind;
      end if;
      declare
         Head : Header with Import, Address => Block - Header_Size;
      begin
         Free_Blocks (Kind) := Head.Next_Free;
         Head := (Null_Address, Kind, Is_Live => True);
      end;
      return Block;
   end Malloc;

   procedure Free (Block : Address) is
      procedure Crash with Import, Convention => C, External_Name => "abort";
      Head : Header with Import, Address => Block - Header_Size;
   begin
      if not Is_Ours (Block) then
         Real_Free (Block);
      elsif not Head.Is_Live then
         Crash;
      else
         Head := (Free_Blocks (Head.Kind), Head.Kind, Is_Live => False);
         Free_Blocks (Head.Kind) := Block;
      end if;
   end Free;

   function Realloc (Block : Address; Size : Storage_Offset) return Address is
      Head  : Header with Import, Address => Block - Header_Size;
      Moved : Address;
   begin
      if Block /= Null_Address and then not Is_Ours (Block) then
         return Real_Realloc (Block, Size);
      end if;
      Moved := Malloc (Size);
      if Block /= Null_Address and Moved /= Null_Address then
         Copy (Moved, Block, Storage_Count'Min (Size, 2 ** Head.Kind));
         Free (Block);
      end if;
      return Moved;
   end Realloc;

   procedure Configure is
   begin
      Part_Store := Map (Part_List'Size / 8, Share => False);
      Heap := Map (Heap_Size, Share => False);
      declare
         Parts : Part_List with Import, Address => Part_Store;
      begin
         while Channel.More loop
            Part_Count := Part_Count + 1;
            Parts (Part_Count).Start := Data_Start'Address + Storage_Offset (Channel.Next);
            Parts (Part_Count).Size := Storage_Count (Channel.Next);
         end loop;
      end;
      Restores := Part_Count > 0 and Heap /= To_Address (Integer_Address'Last);
   end Configure;

   procedure Save is
      Parts : Part_List with Import, Address => Part_Store;
   begin
      if Restores then
         Part_Count := Part_Count + 1;
         Parts (Part_Count) := (Heap, Null_Address, Heap_Used);
         for P of Parts (1 .. Part_Count) loop
            P.Saved := Real_Malloc (P.Size);
            Copy (P.Saved, P.Start, P.Size);
         end loop;
      end if;
   end Save;

   procedure Restore is
      Parts : Part_List with Import, Address => Part_Store;
      Used  : constant Storage_Count := Heap_Used;
   begin
      for P of Parts (1 .. Part_Count) loop
         Copy (P.Start, P.Saved, P.Size);
      end loop;
      Fill (Heap + Heap_Used, 0, Used - Heap_Used);
   end Restore;

   procedure Clear_Stack is
      Area : Storage_Array (1 .. 2 ** 14) with Volatile, Suppress_Initialization;
   begin
      Fill (Area'Address, 0, Area'Length);
   end Clear_Stack;

end Nx_Harness.Memory;

with Interfaces.C;            use Interfaces.C;
with Nx_Tasks;
with System.Machine_Code;
with System.Storage_Elements; use System.Storage_Elements;

package body Expect.Heap is
   use System;

   --  What puts a controlled object on its type's finalization list: the first
   --  up to GNAT 14, and the second from GNAT 15 on.
   Attach  : constant String := "system__finalization_masters__attach_unprotected";
   Collect : constant String := "system__finalization_primitives__attach_object_to_collection";
   pragma Linker_Options ("-Wl,--wrap=" & Attach & ",--wrap=" & Collect);
   pragma Linker_Options ("-pthread");

   --  The allocator runs before this package is elaborated, so all of its state
   --  is initialised by the loader.
   pragma Suppress (All_Checks);

   subtype Word is Integer_Address;
   Word_Size : constant Word := Word'Size / Storage_Unit;

   type Block is record
      --  The address, complemented so that no copy of it looks like a pointer.
      --  0 is an empty slot.
      Hidden : Word;
      Size   : Word;
      --  It starts with the links of its type's finalization list, which lead
      --  to a controlled object even when the program has lost it.
      Listed : Boolean;
      Seen   : Boolean;
   end record;
   type Blocks is array (Word range <>) of Block;

   Table    : Address := Null_Address;  --  Open addressing, at most half full
   Capacity : Word := 0;
   Count, Peak, Created, Bytes : Word := 0;
   Mutex    : array (1 .. 8) of Word := (others => 0);

   function Calloc (Count, Size : Word) return Address with Import, Convention => C;
   procedure Free (Memory : Address) with Import, Convention => C;
   procedure Lock (It : Address := Mutex'Address)
     with Import, Convention => C, External_Name => "pthread_mutex_lock";
   procedure Unlock (It : Address := Mutex'Address)
     with Import, Convention => C, External_Name => "pthread_mutex_unlock";

   function Hide (Memory : Address) return Word is (not To_Integer (Memory));
   function Home (Hidden : Word) return Word is ((Hidden / 16 * 40_503) and (Capacity - 1));
   function Next (Slot : Word) return Word is ((Slot + 1) and (Capacity - 1));

   --  Where the block is, or else where it would go.
   function Slot_Of (Hidden : Word) return Word is
      Slots : Blocks (0 .. Capacity - 1) with Import, Address => Table;
      Slot  : Word := Home (Hidden);
   begin
      while Slots (Slot).Hidden /= 0 and Slots (Slot).Hidden /= Hidden loop
         Slot := Next (Slot);
      end loop;
      return Slot;
   end Slot_Of;

   function Entry_Of (Hidden : Word) return Address is
     (Table + Storage_Offset (Slot_Of (Hidden) * (Blocks'Component_Size / Storage_Unit)));

   procedure Grow is
      Old_Table : constant Address := Table;
      Old       : Blocks (1 .. Capacity) with Import, Address => Old_Table;
   begin
      Capacity := Word'Max (2 * Capacity, 256);
      Table := Calloc (Capacity, Blocks'Component_Size / Storage_Unit);
      for Known of Old loop
         if Known.Hidden /= 0 then
            declare
               Place : Block with Import, Address => Entry_Of (Known.Hidden);
            begin
               Place := Known;
            end;
         end if;
      end loop;
      Free (Old_Table);
   end Grow;

   procedure Remember (Memory : Address; Size : Word) is
   begin
      Lock;
      if 2 * Count >= Capacity then
         Grow;
      end if;
      declare
         Place : Block with Import, Address => Entry_Of (Hide (Memory));
      begin
         --  A slot is in use only if C code freed the block.
         Count := Count + Boolean'Pos (Place.Hidden = 0);
         Bytes := Bytes + Size - Place.Size;
         Place := (Hide (Memory), Size, Listed => False, Seen => False);
      end;
      Created := Created + 1;
      Peak := Word'Max (Peak, Count);
      Unlock;
   end Remember;

   --  Returns the size, or 0 for a block that is not ours.
   function Forget (Memory : Address) return Word is
      Size : Word := 0;
   begin
      Lock;
      if Capacity > 0 then
         declare
            Slots : Blocks (0 .. Capacity - 1) with Import, Address => Table;
            Slot  : Word := Slot_Of (Hide (Memory));
            Moved : Block;
         begin
            Size := Slots (Slot).Size;
            Bytes := Bytes - Size;
            Count := Count - Boolean'Pos (Slots (Slot).Hidden /= 0);
            if Slots (Slot).Hidden /= 0 then
               Slots (Slot) := (0, 0, False, False);
               --  The gap must not cut off the blocks that were placed past it.
               loop
                  Slot := Next (Slot);
                  Moved := Slots (Slot);
                  exit when Moved.Hidden = 0;
                  Slots (Slot) := (0, 0, False, False);
                  Slots (Slot_Of (Moved.Hidden)) := Moved;
               end loop;
            end if;
         end;
      end if;
      Unlock;
      return Size;
   end Forget;

   function Allocate (Size : Word) return Address
     with Export, Convention => C, External_Name => "__gnat_malloc";
   function Reallocate (Memory : Address; Size : Word) return Address
     with Export, Convention => C, External_Name => "__gnat_realloc";
   procedure Deallocate (Memory : Address)
     with Export, Convention => C, External_Name => "__gnat_free";

   function Allocate (Size : Word) return Address is (Reallocate (Null_Address, Size));

   function Reallocate (Memory : Address; Size : Word) return Address is
      function Realloc (Memory : Address; Size : Word) return Address with Import, Convention => C;
      Old_Size : constant Word := (if Memory = Null_Address then 0 else Forget (Memory));
      Moved    : constant Address := Realloc (Memory, Word'Max (Size, 1));
   begin
      if Moved = Null_Address then
         if Memory /= Null_Address then
            Remember (Memory, Old_Size);
         end if;
         raise Storage_Error with "heap exhausted";
      end if;
      Remember (Moved, Size);
      return Moved;
   end Reallocate;

   procedure Deallocate (Memory : Address) is
      procedure Memset (Memory : Address; Value : int; Size : Word) with Import, Convention => C;
   begin
      --  Or its old pointers would turn up in the next block that is put here.
      Memset (Memory, 0, Forget (Memory));
      Free (Memory);
   end Deallocate;

   procedure Mark_Listed (Node : Address) is
   begin
      Lock;
      if Capacity > 0 then
         declare
            Place : Block with Import, Address => Entry_Of (Hide (Node));
         begin
            Place.Listed := Place.Hidden /= 0;
         end;
      end if;
      Unlock;
   end Mark_Listed;

   procedure Wrap_Attach (Node, List : Address)
     with Export, Convention => C, External_Name => "__wrap_" & Attach;
   procedure Real_Attach (Node, List : Address)
     with Import, Convention => C, External_Name => "__real_" & Attach;

   Attach_Code : Address := Null_Address;

   procedure Wrap_Attach (Node, List : Address) is
   begin
      --  A shared run-time library then calls this in place of its own.
      Machine_Code.Asm (".weak " & Attach & "; .set " & Attach & ", __wrap_" & Attach, Volatile => Standard.True);
      if Attach_Code = Null_Address then
         Attach_Code := Nx_Tasks.Original (Attach & ASCII.NUL, Real_Attach'Address);
      end if;
      declare
         procedure Original (Node, List : Address) with Import, Convention => C, Address => Attach_Code;
      begin
         Original (Node, List);
      end;
      Mark_Listed (Node);
   end Wrap_Attach;

   procedure Wrap_Collect (Object, Finalize, Collection : Address)
     with Export, Convention => C, External_Name => "__wrap_" & Collect;
   procedure Real_Collect (Object, Finalize, Collection : Address)
     with Import, Convention => C, External_Name => "__real_" & Collect;

   Collect_Code : Address := Null_Address;

   procedure Wrap_Collect (Object, Finalize, Collection : Address) is
      --  The node comes just before the object: its finalizer, its collection
      --  and two links.
      Node_Size : constant Storage_Offset := 4 * Storage_Offset (Word_Size);
   begin
      Machine_Code.Asm (".weak " & Collect & "; .set " & Collect & ", __wrap_" & Collect, Volatile => Standard.True);
      if Collect_Code = Null_Address then
         Collect_Code := Nx_Tasks.Original (Collect & ASCII.NUL, Real_Collect'Address);
      end if;
      declare
         procedure Original (Object, Finalize, Collection : Address)
           with Import, Convention => C, Address => Collect_Code;
      begin
         Original (Object, Finalize, Collection);
      end;
      Mark_Listed (Object - Node_Size);
   end Wrap_Collect;

   function Live return Natural is (Natural (Count));

   function Figures return String is
     ("blocks:" & Word'Image (Created) & " created," & Word'Image (Peak) & " at the peak,"
      & Word'Image (Count) & " live in" & Word'Image (Bytes) & " bytes");

   function By_Address (Left, Right : Block) return int with Convention => C;
   function By_Address (Left, Right : Block) return int is
     (Boolean'Pos (Left.Hidden < Right.Hidden) - Boolean'Pos (Left.Hidden > Right.Hidden));

   --  The loader's description of the program, or of a shared library.
   type Module is record
      Base          : Word;
      Name, Headers : Address;
      Count         : unsigned_short;
   end record with Convention => C;

   type Search is record
      Left  : Natural;
      Found : Module;
   end record with Convention => C, Volatile;

   function Visit (It : Module; Size : Word; Wanted : in out Search) return int with Convention => C;
   function Visit (It : Module; Size : Word; Wanted : in out Search) return int is
   begin
      Wanted := (Wanted.Left - 1, It);
      return Boolean'Pos (Wanted.Left = 0);
   end Visit;

   function Unreachable (Stack_From : Address) return Natural is separate;

end Expect.Heap;

--  The mark phase of a conservative collector: any word that holds an address
--  in a block keeps that block.

separate (Expect.Heap)
function Unreachable (Stack_From : Address) return Natural is
   pragma Suppress (All_Checks);

   --  ELF's description of a part of a loaded file.
   type Segment is record
      Kind, Flags                                    : unsigned;
      Offset, Start, Physical, Stored, Size, Aligned : Word;
   end record with Convention => C;
   type Segments is array (unsigned_short range <>) of Segment;
   Loaded   : constant := 1;
   Writable : constant := 2;

   function Stack_End return Address is
      function Pthread_Self return Word with Import, Convention => C;
      procedure Pthread_Getattr_Np (Thread : Word; Attributes : Address) with Import, Convention => C;
      procedure Pthread_Attr_Getstack (Attributes : Address; Low : out Address; Size : out Storage_Offset)
        with Import, Convention => C;
      procedure Pthread_Attr_Destroy (Attributes : Address) with Import, Convention => C;

      Attributes : array (1 .. 16) of Word := (others => 0);
      Low        : Address;
      Size       : Storage_Offset;
   begin
      Pthread_Getattr_Np (Pthread_Self, Attributes'Address);
      Pthread_Attr_Getstack (Attributes'Address, Low, Size);
      Pthread_Attr_Destroy (Attributes'Address);
      return Low + Size;
   end Stack_End;

   function Count_Lost return Natural is
      Slots   : Blocks (1 .. Capacity) with Import, Address => Table;
      Copy    : constant Address := Calloc (Count, Blocks'Component_Size / Storage_Unit);
      Sorted  : Blocks (1 .. Count) with Import, Address => Copy;
      Queue   : constant Address := Calloc (Count, Word_Size);
      Reached : array (1 .. Count) of Word with Import, Address => Queue;
      Copied, Found, Scanned : Word := 0;

      function Start (Index : Word) return Word is (not Sorted (Index).Hidden);

      procedure Qsort (Items : Address; Count, Size : Word; Compare : Address) with Import, Convention => C;

      procedure Follow (Pointer : Word) is
         Low    : Word := 1;
         High   : Word := Count;
         Middle : Word;
      begin
         while Low < High loop
            Middle := (Low + High + 1) / 2;
            if Start (Middle) <= Pointer then
               Low := Middle;
            else
               High := Middle - 1;
            end if;
         end loop;
         --  A pointer to an empty array is just past its bounds, at the block's end.
         if Pointer - Start (Low) <= Sorted (Low).Size
           and not Sorted (Low).Seen
           and not (Sorted (Low).Listed and Pointer = Start (Low))
         then
            Sorted (Low).Seen := True;
            Found := Found + 1;
            Reached (Found) := Low;
         end if;
      end Follow;

      procedure Scan (From : Address; Size : Word) is
         Words : array (1 .. Size / Word_Size) of Word with Import, Address => From;
      begin
         for Pointer of Words loop
            if Pointer /= 0 then
               Follow (Pointer);
            end if;
         end loop;
      end Scan;

      --  The allocator's own books, in libc, lead into blocks that are lost.
      procedure Scan_Data (It : Module) is
         function Strstr (Text : Address; Part : char_array) return Address with Import, Convention => C;
         Parts : Segments (1 .. It.Count) with Import, Address => It.Headers;
      begin
         for Part of Parts loop
            if Part.Kind = Loaded and (Part.Flags and Writable) /= 0
              and Strstr (It.Name, "/libc.so" & nul) = Null_Address
            then
               Scan (To_Address ((It.Base + Part.Start) / Word_Size * Word_Size), Part.Size);
            end if;
         end loop;
      end Scan_Data;

      function Nth_Module (Number : Positive; Found : out Module) return Boolean is
         procedure Dl_Iterate_Phdr (Visit, Context : Address) with Import, Convention => C;
         Wanted : Search := (Number, others => <>);
      begin
         Dl_Iterate_Phdr (Visit'Address, Wanted'Address);
         Found := Wanted.Found;
         return Wanted.Left = 0;
      end Nth_Module;

      Next : Module;
   begin
      for Known of Slots loop
         if Known.Hidden /= 0 then
            Copied := Copied + 1;
            Sorted (Copied) := Known;
         end if;
      end loop;
      Qsort (Copy, Count, Blocks'Component_Size / Storage_Unit, By_Address'Address);

      for Number in Positive loop
         exit when not Nth_Module (Number, Next);
         Scan_Data (Next);
      end loop;
      Scan (Stack_From, To_Integer (Stack_End) - To_Integer (Stack_From));
      while Scanned < Found loop
         Scanned := Scanned + 1;
         Scan (To_Address (Start (Reached (Scanned))), Sorted (Reached (Scanned)).Size);
      end loop;
      Free (Copy);
      Free (Queue);
      return Natural (Count - Found);
   end Count_Lost;
begin
   Lock;
   return Lost : constant Natural := (if Count = 0 then 0 else Count_Lost) do
      Unlock;
   end return;
end Unreachable;

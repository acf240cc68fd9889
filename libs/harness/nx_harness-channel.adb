with Ada.Unchecked_Conversion;

package body Nx_Harness.Channel is
   use System;

   From_Driver : constant := 200;
   To_Driver   : constant := 201;

   procedure Dup2 (From, To : Integer) with Import, Convention => C;

   function Map (Size : Storage_Count; Share : Boolean) return Address is
      function Mmap
        (Hint : Address; Size : Storage_Count; Protection, Flags, File : Integer;
         Offset : Storage_Count) return Address with Import, Convention => C;
      Read_Write : constant := 3;
      Anonymous_Unreserved : constant := 16#4020#;
   begin
      return Mmap (Null_Address, Size, Read_Write,
                   Anonymous_Unreserved + (if Share then 1 else 2), -1, 0);
   end Map;

   procedure Silence (Descriptor : Integer) is
      function Open (Path : Address; Flags : Integer) return Integer
        with Import, Convention => C_Variadic_2;
      procedure Close (File : Integer) with Import, Convention => C;
      Path : constant String := "/dev/null" & ASCII.NUL;
      File : constant Integer := Open (Path'Address, Flags => 2);
   begin
      Dup2 (File, Descriptor);
      Close (File);
   end Silence;

   procedure Open is
      type State_Access is access all State;
      type Buffer_Access is access all Buffer;
      function To_State is new Ada.Unchecked_Conversion (Address, State_Access);
      function To_Buffer is new Ada.Unchecked_Conversion (Address, Buffer_Access);
   begin
      Shared := To_State (Map (State'Size, Share => True)).all'Unchecked_Access;
      Input := To_Buffer (Map (Buffer'Length, Share => True)).all'Unchecked_Access;
      Output := To_Buffer (Map (Buffer'Length, Share => True)).all'Unchecked_Access;
      --  The code under test must neither read cases nor write answers.
      Dup2 (0, From_Driver);
      Dup2 (1, To_Driver);
      Silence (0);
      Silence (1);
   end Open;

   type Transfer is access function
     (File : Integer; Data : Address; Size : Storage_Count) return Storage_Offset
     with Convention => C;
   function C_Read (File : Integer; Data : Address; Size : Storage_Count)
     return Storage_Offset with Import, Convention => C, External_Name => "read";
   function C_Write (File : Integer; Data : Address; Size : Storage_Count)
     return Storage_Offset with Import, Convention => C, External_Name => "write";

   function Move (How : Transfer; File : Integer; Data : Address; Size : Natural)
     return Boolean
   is
      Done, Step : Storage_Offset := 0;
   begin
      while Done < Storage_Offset (Size) loop
         Step := How (File, Data + Done, Storage_Offset (Size) - Done);
         exit when Step <= 0;
         Done := Done + Step;
      end loop;
      return Done = Storage_Offset (Size);
   end Move;

   function Receive_Batch return Boolean is
   begin
      Shared.Read := 0;
      return Move (C_Read'Access, From_Driver, Shared.Length'Address, 4)
        and then Move (C_Read'Access, From_Driver, Input.all'Address, Shared.Length);
   end Receive_Batch;

   procedure Send_Answers is
   begin
      if not Move (C_Write'Access, To_Driver, Output.all'Address, Shared.Written) then
         Quit (1);
      end if;
      Shared.Written := 0;
   end Send_Answers;

   procedure Begin_Case is
   begin
      Shared.Calls := 0;
      Shared.Busy := True;
   end Begin_Case;

   function More return Boolean is (Input (Shared.Read + 1) /= ASCII.LF);

   function Next return Number is
      Place  : Positive := Shared.Read + 1;
      Sign   : constant Number := (if Input (Place) = '-' then -1 else 1);
      Result : Number := 0;
   begin
      if not More then
         raise Program_Error with "the case has no more numbers";
      end if;
      Place := Place + Boolean'Pos (Sign < 0);
      while Input (Place) in '0' .. '9' loop
         Result := 10 * Result + Sign * (Character'Pos (Input (Place)) - 48);
         Place := Place + 1;
      end loop;
      Shared.Read := (if Input (Place) = ASCII.LF then Place - 1 else Place);
      return Result;
   end Next;

   procedure Write (C : Character) is
   begin
      Output (Shared.Written + 1) := C;
      Shared.Written := Shared.Written + 1;
   end Write;

   procedure Write_Escaped (Text : String) is
   begin
      for C of Text loop
         if C in '\' | ASCII.HT | ASCII.LF then
            Write ('\');
         end if;
         Write (case C is when ASCII.HT => 't', when ASCII.LF => 'n', when others => C);
      end loop;
   end Write_Escaped;

   procedure End_Case (Ending : Character; Message : String := "") is
      procedure Write_Number (N : Natural) is
      begin
         if N > 9 then
            Write_Number (N / 10);
         end if;
         Write (Character'Val (48 + N mod 10));
      end Write_Number;
   begin
      Write (Ending);
      Write_Number (Shared.Calls);
      Write (' ');
      Write_Escaped (Message);
      Write (ASCII.LF);
      while More loop
         Shared.Read := Shared.Read + 1;
      end loop;
      Shared.Read := Shared.Read + 1;
      Shared.Cases_Ended := (Shared.Cases_Ended + 1) mod 2 ** 30;
      Shared.Busy := False;
   end End_Case;

end Nx_Harness.Channel;

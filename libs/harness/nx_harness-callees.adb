with Nx_Harness.Channel;
with Nx_Harness.Memory;
with System.Storage_Elements; use System.Storage_Elements;

package body Nx_Harness.Callees is
   use System;

   type Address_List is array (1 .. 2 ** 20) of Address;

   --  They are set before this package is elaborated.
   Stores : array (Kind) of Address with Suppress_Initialization;
   Counts : array (Kind) of Natural with Suppress_Initialization;

   procedure Configure is
   begin
      for Each in Kind loop
         Stores (Each) := Channel.Map (Address_List'Size / 8, Share => False);
         Counts (Each) := Natural (Channel.Next);
         declare
            List : Address_List with Import, Address => Stores (Each);
         begin
            for Item of List (1 .. Counts (Each)) loop
               Item := Memory.Data_Start'Address + Storage_Offset (Channel.Next);
            end loop;
         end;
      end loop;
   end Configure;

   function Is_A (Wanted : Kind; Callee : Address) return Boolean is
      List : Address_List with Import, Address => Stores (Wanted);
   begin
      return (for some Item of List (1 .. Counts (Wanted)) => Item = Callee);
   end Is_A;

end Nx_Harness.Callees;

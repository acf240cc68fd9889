with Nx_Harness.Channel;
with Nx_Harness.Memory;
with System.Storage_Elements; use System.Storage_Elements;

package body Nx_Harness.Predicates is
   use System;

   type Address_List is array (1 .. 2 ** 20) of Address;

   Store : Address;
   Count : Natural := 0;

   procedure Configure is
   begin
      Store := Channel.Map (Address_List'Size / 8, Share => False);
      Count := Natural (Channel.Next);
      declare
         List : Address_List with Import, Address => Store;
      begin
         for Item of List (1 .. Count) loop
            Item := Memory.Data_Start'Address + Storage_Offset (Channel.Next);
         end loop;
      end;
   end Configure;

   function Includes (Callee : Address) return Boolean is
      List : Address_List with Import, Address => Store;
   begin
      return (for some Item of List (1 .. Count) => Item = Callee);
   end Includes;

end Nx_Harness.Predicates;

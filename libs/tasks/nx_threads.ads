--  What the other threads of this process are doing. It is generic so that one
--  program can hold it twice: in the harness, and in a probe.

generic
package Nx_Threads is

   function Ever_Had_Others return Boolean;

   function Others_Wait return Boolean;

   --  Returns when they all wait, or the process has worked for another 50 ms.
   procedure Settle;

end Nx_Threads;

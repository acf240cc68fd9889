--  NUL-terminated text. This unit is under full/ because returning a String
--  takes a secondary stack, which a light runtime may lack.

package SPARK.C_Strings with SPARK_Mode, Pure is

   NUL : constant Character := Character'Val (0);

   function Is_Terminated (Buffer : String) return Boolean is
     (for some I in Buffer'Range => Buffer (I) = NUL);

   function Length (Buffer : String) return Natural with
     Pre  => Is_Terminated (Buffer),
     Post => Length'Result < Buffer'Length
       and then Buffer (Buffer'First + Length'Result) = NUL
       and then (for all I in Buffer'First .. Buffer'First + Length'Result - 1
                 => Buffer (I) /= NUL);

   function To_Ada (Buffer : String) return String is
     (Buffer (Buffer'First .. Buffer'First + Length (Buffer) - 1))
     with Pre => Is_Terminated (Buffer);

   function To_C (Text : String) return String is (Text & NUL)
     with Pre => Text'Last < Positive'Last;

end SPARK.C_Strings;

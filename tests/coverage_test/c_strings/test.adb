with SPARK.C_Strings; use SPARK.C_Strings;

procedure Test is
   Buffer : constant String (5 .. 10) := "ab" & NUL & "cd" & NUL;
begin
   pragma Assert (not Is_Terminated ("ab"));
   pragma Assert (To_C ("ab") = "ab" & NUL);
   pragma Assert (Length (To_C ("")) = 0);
   pragma Assert (To_Ada (To_C ("round trip")) = "round trip");

   --  The text ends at the first NUL, wherever the buffer starts.
   pragma Assert (Length (Buffer) = 2);
   pragma Assert (To_Ada (Buffer) = "ab");
end Test;

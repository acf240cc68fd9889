package SPARKlib_Config with SPARK_Mode, Pure is
   Reveal_Search_Order : constant Boolean := False;
   Stable_Delete       : constant Boolean := False;
end SPARKlib_Config;

--  The supplied configuration. SPARKLIB_CONFIG_DIR selects another.

with SPARK;

package SPARKlib_Config with SPARK_Mode, Pure is

   Reveal_Search_Order : constant Boolean := SPARK.Body_Mode;
   --  Whether a vector's Find promises the first match, or only some match.

   Stable_Delete : constant Boolean := True;
   --  Whether a vector's Delete keeps the order, or takes constant time.

end SPARKlib_Config;

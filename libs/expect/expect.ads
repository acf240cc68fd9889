--  Expectations for the tests of `driver: expect`. The first one that does not
--  hold ends the program, and no exception handler can prevent that.
--
--  Where is the place that a failure names. Leave it out, or pass it on from a
--  helper of your own.

with Ada.Exceptions;   use Ada.Exceptions;
with GNAT.Source_Info; use GNAT.Source_Info;

package Expect is

   --  Values

   procedure That
     (Condition : Boolean;
      Message   : String := "";
      Where     : String := Source_Location);

   procedure Equal (Actual, Expected : Integer; Where : String := Source_Location);
   procedure Equal (Actual, Expected : Boolean; Where : String := Source_Location);
   procedure Equal (Actual, Expected : Character; Where : String := Source_Location);
   procedure Equal (Actual, Expected : Float; Where : String := Source_Location);
   procedure Equal (Actual, Expected : String; Where : String := Source_Location);

   procedure Not_Equal (Actual, Other : Integer; Where : String := Source_Location);
   procedure Not_Equal (Actual, Other : Boolean; Where : String := Source_Location);
   procedure Not_Equal (Actual, Other : Character; Where : String := Source_Location);
   procedure Not_Equal (Actual, Other : Float; Where : String := Source_Location);
   procedure Not_Equal (Actual, Other : String; Where : String := Source_Location);

   procedure Less (Actual, Limit : Integer; Where : String := Source_Location);
   procedure Less (Actual, Limit : Float; Where : String := Source_Location);

   --  Actual is above or below Expected by at most Percent hundredths of it.
   procedure Within_Percent (Percent, Actual, Expected : Integer; Where : String := Source_Location);
   procedure Within_Percent (Percent, Actual, Expected : Float; Where : String := Source_Location);
   procedure Within_Percent
     (Percent : Float; Actual, Expected : Integer; Where : String := Source_Location);

   --  The same for any other type. Values are shown by 'Image.

   generic
      type Value (<>) is private;
      with function "=" (Left, Right : Value) return Boolean is <>;
   package Equality is
      procedure Equal (Actual, Expected : Value; Where : String := Source_Location);
      procedure Not_Equal (Actual, Other : Value; Where : String := Source_Location);
   end Equality;

   generic
      type Value (<>) is private;
      with function "<" (Left, Right : Value) return Boolean is <>;
   package Ordering is
      procedure Less (Actual, Limit : Value; Where : String := Source_Location);
   end Ordering;

   --  Block must raise an exception: the one given, or else any.
   procedure Error
     (Block  : not null access procedure;
      Raises : Exception_Id := Null_Id;
      Where  : String := Source_Location);

   --  Speed

   --  Calls Block Warm_Up times, then times Iterations calls. Each call must do
   --  the same work, which counts as Operations operations.
   procedure Benchmark
     (Name       : String;
      Block      : not null access procedure;
      Iterations : Positive := 1_000;
      Operations : Positive := 1;
      Warm_Up    : Natural := 0);

   --  Memory

   --  The heap blocks that Ada code has allocated and not freed.
   function Live_Blocks return Natural;

   --  Those of them to which no chain of pointers leads from a library-level
   --  variable or from the calling task's stack.
   function Unreachable return Natural;

   --  No block is unreachable.
   procedure Clean (Where : String := Source_Location);

   --  Prints the heap's figures, from verbosity "stats".
   procedure Print_Stats (Where : String := Source_Location);

   --  Prints the test as the compiler expands it, at verbosity "debug".
   procedure Print_Code;

end Expect;

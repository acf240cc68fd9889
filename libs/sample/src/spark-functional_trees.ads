--  Immutable binary trees of up to four levels. Nodes are numbered level by
--  level, so the children of node N are 2 * N and 2 * N + 1.

generic
   type Item is (<>);
package SPARK.Functional_Trees with SPARK_Mode is

   type Node is range 1 .. 15;
   Root : constant Node := 1;
   subtype Inner_Node is Node range Root .. Node'Last / 2;

   function Left (N : Inner_Node) return Node is (2 * N);
   function Right (N : Inner_Node) return Node is (2 * N + 1);

   type Tree is private with
     Default_Initial_Condition => (for all N in Node => not Has (Tree, N));

   function Has (T : Tree; N : Node) return Boolean;

   function Get (T : Tree; N : Node) return Item with Pre => Has (T, N);

   function Put (T : Tree; N : Node; Value : Item) return Tree with
     Pre  => N = Root or else Has (T, N / 2),
     Post =>
       (for all M in Node =>
          Has (Put'Result, M) = (M = N or else Has (T, M)))
       and then Get (Put'Result, N) = Value
       and then (for all M in Node =>
                   (if M /= N and then Has (T, M)
                    then Get (Put'Result, M) = Get (T, M)));

private

   type Cell is record
      Used  : Boolean := False;
      Value : Item := Item'First;
   end record;

   type Tree is array (Node) of Cell;

   function Has (T : Tree; N : Node) return Boolean is (T (N).Used);
   function Get (T : Tree; N : Node) return Item is (T (N).Value);

end SPARK.Functional_Trees;

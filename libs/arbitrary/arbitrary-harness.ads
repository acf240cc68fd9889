--  Takes the choices of a case from the harness, and reports them to it.

package Arbitrary.Harness is

   --  Whether the case asked for its choices and the images of its inputs.
   Verbose : Boolean := False;

   --  Reads Verbose, a seed, a count and that many choices.
   procedure Start;

end Arbitrary.Harness;

import { gpr } from './projects.js';
import { TestWorkspace } from './workspace.js';

/** A library with one of everything that is not proved. */
const OPEN_SOURCES = {
  'src/tills.ads': `with Bump;
package Tills with SPARK_Mode is
   type Drawer is abstract tagged null record;
   procedure Open (D : Drawer) is abstract;
   procedure Add (X : in out Integer; Y : Integer);
   procedure Share (X : in out Natural; Among : Natural);
   procedure Count (X : in out Natural);
   procedure Print (X : Integer) with Global => null;
   procedure Reset (X : out Integer) with SPARK_Mode => Off;
   procedure Step is new Bump (Integer);
end Tills;
`,
  'src/tills.adb': `package body Tills with SPARK_Mode is
   procedure Add (X : in out Integer; Y : Integer) is
   begin
      X := X + Y;
   end Add;
   procedure Share (X : in out Natural; Among : Natural) is
   begin
      X := X / Among;
      pragma Annotate (GNATprove, Intentional, "divide by zero", "a till has an owner");
   end Share;
   procedure Count (X : in out Natural) is
   begin
      pragma Assume (X < 100, "a drawer " & "is small");
      X := X + 1;
   end Count;
   procedure Print (X : Integer) with SPARK_Mode => Off is
   begin
      null;
   end Print;
   procedure Reset (X : out Integer) with SPARK_Mode => Off is
   begin
      X := 0;
   end Reset;
end Tills;
`,
  'src/bump.ads': 'generic\n   type T is range <>;\nprocedure Bump (X : in out T) with SPARK_Mode;\n',
  'src/bump.adb': 'procedure Bump (X : in out T) with SPARK_Mode is\nbegin\n   X := X + 1;\nend Bump;\n',
  'src/bell.adb': 'procedure Bell with SPARK_Mode => Off is\nbegin\n   null;\nend Bell;\n',
  'src/coins.ads': 'package Coins is\n   type Coin is range 1 .. 50;\nend Coins;\n',
};

/** Bodies of which gnatprove's reports say nothing, beside a namesake of which they do. */
export const HIDDEN_SOURCES = {
  'src/meters.ads': `package Meters with SPARK_Mode is
   function Half (X : Natural) return Natural is (X / 2);
   procedure Put (X : Integer);
   procedure Put (X : Boolean) with SPARK_Mode => Off;
private
   pragma SPARK_Mode (Off);
   function Twice (X : Integer) return Integer is (2 * X);
end Meters;
`,
  'src/meters.adb': `package body Meters with SPARK_Mode => Off is
   procedure Put (X : Integer) is null;
   procedure Put (X : Boolean) is null;
end Meters;
`,
  'src/ports.ads': `package Ports with SPARK_Mode => Off is
   procedure Get;
   procedure Put;
end Ports;
`,
  'src/ports.adb': `package body Ports with SPARK_Mode => Off is
   procedure Get is separate;
   procedure Put is begin Get; end Put;
begin
   Put;
end Ports;
`,
  'src/ports-get.adb': 'separate (Ports) procedure Get is begin null; end Get;\n',
  'src/cells.ads': 'generic package Cells with SPARK_Mode is procedure Poke with SPARK_Mode => Off; end Cells;\n',
  'src/cells.adb': 'package body Cells with SPARK_Mode is procedure Poke is null with SPARK_Mode => Off; end Cells;\n',
  'src/dial.adb':
    'procedure Dial with SPARK_Mode is package Log is end; package body Log is separate; begin null; end;\n',
  'src/dial-log.adb':
    'separate (Dial) package body Log is procedure Flush with SPARK_Mode => Off is begin null; end; end Log;\n',
};

/** The library `l` with a proof test `p`, which a recorded gnatprove answers from `recording`. */
export function libraryProof(recording, sources = OPEN_SOURCES, { yaml = '', prove = '' } = {}) {
  const declarations = `for Source_Dirs use ("src"); for Object_Dir use "obj"; package Prove is ${prove} end Prove;`;
  return new TestWorkspace(
    {
      'l.gpr': gpr('L', declarations),
      'tests/p/test.yaml': `driver: proof\nlibrary: l\n${yaml}`,
      'tests/p/recording': recording,
      ...sources,
    },
    { libraries: { l: { project: 'l.gpr' } }, provers: ['cvc5'] },
  );
}

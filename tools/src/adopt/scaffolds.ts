import { NEEDS_GNATPROVE, type TestFiles } from './first-test.js';

// Each scaffold brings its own subject, so that it works in any workspace before it names a library's units.

const arithmetic = (name: string, result: string): string => `package ${name} with SPARK_Mode is
   function Magnitude (X : Integer) return Natural is
     (${result})
   with Pre => X > Integer'First, Post => Magnitude'Result in X | -X;
end ${name};
`;

const SUBJECT = { 'subject.ads': arithmetic('Subject', 'if X < 0 then -X else X') };

export const SCAFFOLDS = {
  exec: {
    'test.yaml': 'driver: exec\n',
    'test.adb': `--  Name the library's units in with clauses. Any output must equal test.out.
procedure Test is
begin
   pragma Assert (Integer'Value ("42") = 42);
end Test;
`,
  },

  aunit: {
    'test.yaml': 'driver: aunit\n',
    'test.adb': `with AUnit.Reporter.Text;
with AUnit.Run;
with Cases;

procedure Test is
   procedure Run is new AUnit.Run.Test_Runner (Cases.Suite);
   Reporter : AUnit.Reporter.Text.Text_Reporter;
begin
   Run (Reporter);
end Test;
`,
    'cases.ads': `with AUnit.Test_Suites;

package Cases is
   function Suite return AUnit.Test_Suites.Access_Test_Suite;
end Cases;
`,
    'cases.adb': `--  Name the library's units in with clauses, and add each routine to Suite.
with AUnit.Assertions; use AUnit.Assertions;
with AUnit.Test_Caller;
with AUnit.Test_Fixtures;

package body Cases is
   type Fixture is new AUnit.Test_Fixtures.Test_Fixture with null record;
   package Caller is new AUnit.Test_Caller (Fixture);

   procedure Reads_A_Number (Unused : in out Fixture) is
   begin
      Assert (Integer'Value ("42") = 42, "42 was misread");
   end Reads_A_Number;

   function Suite return AUnit.Test_Suites.Access_Test_Suite is
      Routines : constant AUnit.Test_Suites.Access_Test_Suite := AUnit.Test_Suites.New_Suite;
   begin
      Routines.Add_Test (Caller.Create ("reads a number", Reads_A_Number'Access));
      return Routines;
   end Suite;
end Cases;
`,
  },

  script: {
    'test.yaml': `driver: script
command: [sh, check.sh]
programs:
  - project: test.gpr # or a project of the workspace, such as ../../tools/tools.gpr
    main: greet.adb
`,
    'check.sh': `# The programs are on PATH. Any output must equal test.out.
set -e
test "$(greet Ada)" = "Hello, Ada"
`,
    'greet.adb': `with Ada.Command_Line;
with Ada.Text_IO;

procedure Greet is
begin
   Ada.Text_IO.Put_Line ("Hello, " & Ada.Command_Line.Argument (1));
end Greet;
`,
  },

  proof: { 'test.yaml': 'driver: proof\n', ...SUBJECT, ...NEEDS_GNATPROVE },

  build: {
    'test.yaml': 'driver: build\n',
    'main.adb': `--  test.out holds what gnatprove, the compiler and the program print.
procedure Main with SPARK_Mode is
begin
   null;
end Main;
`,
    'test.out': '',
    ...NEEDS_GNATPROVE,
  },

  versions: {
    'test.yaml': 'driver: versions\n',
    'always_fail.adb': 'procedure Always_Fail is\nbegin\n   null;\nend Always_Fail;\n',
    'test.opt': 'ALL XFAIL fails by design, and logs the versions of the tools\n',
  },

  'library-replay': {
    'test.yaml': "# Replays the sessions in the SPARKlib checkout's proof/sessions.\ndriver: library-replay\n",
    'test.gpr': `project Test extends "sparklib_internal" is
   for Source_Dirs use SPARKlib_Internal'Source_Dirs;
   for Excluded_Source_Files use SPARKlib_Internal'Excluded_Source_Files;
   for Object_Dir use "obj";
   package Prove is
      for Proof_Dir use "proof";
   end Prove;
end Test;
`,
    'test.out': '',
    ...NEEDS_GNATPROVE,
  },

  why3: {
    'test.yaml': 'driver: why3\n',
    'model.mlw': `module Model
  use int.Int

  let magnitude (x: int) : int
    ensures { result >= 0 /\\ (result = x \\/ result = -x) }
  = if x < 0 then -x else x
end
`,
  },

  trace: {
    'test.yaml': `driver: trace
with: [Subject]
declare: "C : Counter;"
traces:
  up_and_down: "(Up (C) | Down (C)){1,4}"
`,
    'subject.ads': `package Subject is
   type Counter is record
      Value : Natural := 0;
   end record;

   procedure Up (C : in out Counter) with Post => C.Value = C.Value'Old + 1;

   procedure Down (C : in out Counter) with Pre => C.Value > 0, Post => C.Value = C.Value'Old - 1;
end Subject;
`,
    'subject.adb': `package body Subject is
   procedure Up (C : in out Counter) is
   begin
      C.Value := C.Value + 1;
   end Up;

   procedure Down (C : in out Counter) is
   begin
      C.Value := C.Value - 1;
   end Down;
end Subject;
`,
  },

  expect: {
    'test.yaml': 'driver: expect\n',
    'first.adb': `--  Each main procedure in this folder is one test.
with Expect;

procedure First is
begin
   Expect.That (Integer'Value ("42") = 42);
end First;
`,
  },

  property: {
    'test.yaml': `driver: property
with: [Subject]
input: {X: Integer}
properties: {negative: X < 0, min: "X = Integer'First"}
logic:
  - min -> negative
run: Magnitude (X)
expect: not min
`,
    ...SUBJECT,
  },

  contract: { 'test.yaml': 'driver: contract\nsubject: Subject\n', ...SUBJECT },

  diff: {
    'test.yaml': 'driver: diff\nsubject: Subject\nreference: Reference\n',
    ...SUBJECT,
    'reference.ads': arithmetic('Reference', 'abs X'),
  },
} satisfies Record<string, TestFiles>;

import { lettersOf, rowsOf, traceTest } from '../drivers/trace/support.js';
import { each, TestWorkspace } from '../support/workspace.js';

const unit = (name, spec, body, context = '') => ({
  [`${name.toLowerCase()}.ads`]: `${context} package ${name} is ${spec} end ${name};`,
  ...(body && { [`${name.toLowerCase()}.adb`]: `package body ${name} is ${body} end ${name};` }),
});
const OWN_PROCESS = 'Each case runs in a process of its own';

test('package state, its heap and the stack are fresh for each case, with no new process', async () => {
  const state = unit(
    'State',
    'procedure Touch; procedure Junk;',
    `package Lists is new Ada.Containers.Vectors (Positive, Integer);
     Count : Natural := 0; Cell : access Integer := new Integer'(5); List : Lists.Vector := Lists.To_Vector (1, 2);
     procedure Touch is pragma Overflow_Mode (General => Strict, Assertions => Eliminated); begin
        pragma Assert (Long_Long_Integer (Cell.all) ** Cell.all > 0);
        pragma Assert (Count = 0 and Cell.all = 5 and List.Last_Index = 2 and List (1) = 1);
        Count := 1; Cell.all := 6; List (1) := 2; List.Append (3, 100); Cell := new Integer'(7);
        Ada.Text_IO.Put_Line ("P1 ");
     end Touch;
     procedure Junk is Unset : Integer with Volatile; begin pragma Assert (Unset /= 12345); Unset := 12345; end Junk;`,
    'with Ada.Containers.Vectors, Ada.Text_IO;',
  );
  const traces = { many: 'let N in set {1,...,3000} in Touch', twice: 'Touch{2}', junk: 'Junk | Junk' };
  const { fresh } = await new TestWorkspace(traceTest('fresh', { with: ['State'], traces }, state)).run();
  expect(fresh.counts).toEqual({ passed: 3002, failed: 1, inconclusive: 0, filtered: 0 });
  expect(lettersOf(fresh).twice).toBe('F');
  expect(fresh.log).not.toContain(OWN_PROCESS);
  expect(rowsOf(fresh, 'many')).toHaveLength(200);
});

test('state in tasks or the environment is fresh too, and a crash or a hang fails only its own case', async () => {
  const wild = unit(
    'Wild',
    `procedure Touch; procedure Spin; procedure Dive (N : Integer);
     procedure Die with Import, External_Name => "abort";
     procedure Leave (Status : Integer) with Import, External_Name => "exit";`,
    `task Counter is entry Next (N : out Natural); end Counter;
     task body Counter is begin
        for I in Positive loop select accept Next (N : out Natural) do N := I; end Next; or terminate; end select; end loop;
     end Counter;
     procedure Touch is N : Natural; begin
        Counter.Next (N);
        pragma Assert (N = 1 and not Exists ("TOUCHED"));
        Set ("TOUCHED", "yes");
     end Touch;
     procedure Spin is begin loop delay 1.0; end loop; end Spin;
     procedure Dive (N : Integer) is Pad : String (1 .. 2000) with Volatile; begin Dive (N + 1); end Dive;`,
    'with Ada.Environment_Variables; use Ada.Environment_Variables;',
  );
  const traces = { t: 'Touch | Touch | (Touch; Die) | Leave (0) | Spin | (Spin; Touch) | Dive (1) | Touch' };
  const { test } = await new TestWorkspace(
    traceTest('test', { with: ['Wild'], case_timeout: 1.5, traces }, wild),
  ).run();
  expect(lettersOf(test).t).toBe('PPFFFSFP');
  expect(
    rowsOf(test, 't')
      .map(({ cells }) => cells[3])
      .slice(2, 7),
  ).toEqual([
    expect.stringMatching(/^at call 2, Die: .*(SIGABRT|PROGRAM_ERROR)/),
    'at call 1, Leave (0): the program exited with status 0',
    'at call 1, Spin: no answer within 1.5 s',
    'by case 5',
    expect.stringContaining('STORAGE_ERROR'),
  ]);
  expect(test).toMatchObject({ status: 'FAIL', repeatable: false, log: expect.stringContaining(OWN_PROCESS) });
});

test("only the called operation's own precondition, or an argument, is inconclusive", async () => {
  const faults = unit(
    'Faults',
    `subtype Even is Integer with Dynamic_Predicate => Even mod 2 = 0;
     procedure Inner (N : Integer) with Pre => N > 0;
     procedure Passes_On (N : Integer);
     type Pair is record A, B : Integer := 0; end record with Dynamic_Predicate => Pair.A <= Pair.B;
     procedure Takes (P : Pair; N : Even) is null;
     procedure Break (P : in out Pair);
     type Shape is tagged null record;
     procedure Scale (S : Shape; N : Integer) with Pre'Class => N > 0;
     procedure Dispatches (S : Shape'Class; N : Integer);
     type Sour is new Ada.Finalization.Controlled with record Spoilt : Boolean := False; end record;
     overriding procedure Finalize (S : in out Sour);
     procedure Spoil (S : in out Sour);`,
    `procedure Inner (N : Integer) is null;
     procedure Break (P : in out Pair) is begin P.A := 1; end Break;
     procedure Passes_On (N : Integer) is begin Inner (N); exception when others => raise; end Passes_On;
     procedure Scale (S : Shape; N : Integer) is null;
     procedure Dispatches (S : Shape'Class; N : Integer) is begin S.Scale (N); end Dispatches;
     overriding procedure Finalize (S : in out Sour) is begin Inner (Boolean'Pos (not S.Spoilt)); end Finalize;
     procedure Spoil (S : in out Sour) is begin S.Spoilt := True; end Spoil;`,
    'with Ada.Finalization;',
  );
  const declare = `S : Shape; C : Shape'Class := S; Milk : Sour; Two : Pair; U : Unbounded_String;
    procedure Helper (N : Integer) is P : Positive := N; begin null; end Helper;`;
  const traces = {
    own: 'Inner (0) | Takes (Two, 1) | Scale (S, 0) | C.Scale (0)',
    deeper: 'Passes_On (0) | Dispatches (S, 0) | Helper (0) | Element (U, 1) | Spoil (Milk) | Break (Two)',
  };
  const units = ['Faults', 'Ada.Strings.Unbounded', 'Ada.Unchecked_Conversion'];
  const { test } = await new TestWorkspace(traceTest('test', { with: units, declare, traces }, faults)).run();
  expect(lettersOf(test)).toEqual({ own: 'IIII', deeper: 'FFFFFF' });
  expect(rowsOf(test, 'deeper')[2].cells[3]).toContain('test.yaml:8 range check failed');
  expect(rowsOf(test, 'deeper')[4].cells[3]).toMatch(/^after the last call/);
});

test('a test is refused where assertions are off, and runs with them where only a switch is missing', async () => {
  const library = (name, attributes, context = '') => ({
    [`${name}/${name}.gpr`]: `project ${name} is for Object_Dir use "obj"; ${attributes} end ${name};`,
    [`${name}/off.adc`]: 'pragma Assertion_Policy (Pre => Check, Post => Ignore);',
    [`${name}/${name}.ads`]: `${context} package ${name} is function Wrong return Integer is (1) with Post => False;
       function Over (N : Integer) return Integer is (N + 1); end ${name};`,
    ...traceTest(`${name}_test`, { with: [name], traces: { t: `Wrong | Over (Integer'Last)` } }),
  });
  const libraries = {
    bare: ['package Compiler is for Default_Switches ("Ada") use ("-O2", "-gnatp"); end Compiler;'],
    dynamic: ['for Library_Name use "dynamic"; for Library_Dir use "lib"; for Library_Kind use "relocatable";'],
    config: ['package Compiler is for Local_Configuration_Pragmas use "off.adc"; end Compiler;'],
    inline: ['', 'pragma Assertion_Policy (Ignore);'],
    ready: ['for Externally_Built use "True";'],
  };
  const names = Object.keys(libraries);
  const results = await new TestWorkspace(
    Object.assign({}, ...names.map((name) => library(name, ...libraries[name]))),
    {
      libraries: Object.fromEntries(names.map((name) => [name, { project: `${name}/${name}.gpr` }])),
    },
  ).run();
  expect(each(results, 'message')).toEqual({
    bare_test: '2 of 2 cases failed',
    dynamic_test: '2 of 2 cases failed',
    config_test: expect.stringMatching(/^Assertions are off: .* off.adc/),
    inline_test: '2 of 2 cases failed',
    ready_test: expect.stringContaining('externally built'),
  });
});

test('a program that fails as it is elaborated fails the test', async () => {
  const broken = unit('Broken', 'procedure Op is null; N : Positive := Integer\'Value ("0");');
  const { test } = await new TestWorkspace(traceTest('test', { with: ['Broken'], traces: { t: 'Op' } }, broken)).run();
  expect(test).toMatchObject({
    status: 'FAIL',
    message: expect.stringMatching(/before its first case: .*broken.ads:1 range/),
  });
});

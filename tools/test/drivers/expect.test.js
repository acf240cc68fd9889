import fc from 'fast-check';
import { review, writePerfReport } from '#src/drivers/expect/conclude.js';
import { commandLineOptions, withLine } from '#src/drivers/expect/options.js';
import { TestError } from '#src/errors.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

/** A main of the group `group`, as a map of one file. */
const main = (group, name, statements, declarations = '', head = '') => ({
  [`tests/${group}/${name}.adb`]: `${head}with Expect; use Expect;\nprocedure ${name} is ${declarations}\nbegin\n${statements}\nend ${name};\n`,
});
const group = (name, yaml = '') => ({ [`tests/${name}/test.yaml`]: `driver: expect\n${yaml}` });
const mains = ({ tables }) => Object.fromEntries(tables[0].rows.map(({ cells: [name, ...rest] }) => [name, rest]));

const LIST = 'type Node; type Link is access Node; type Node is record Next : Link; end record; Head : Link;';

test('each main has a verdict of its own, and a failure shows both values and its line', async () => {
  const workspace = new TestWorkspace({
    ...group('g'),
    ...main(
      'g',
      'holds',
      `That (True); Equal (1, 1); Equal ("a", "a"); Equal (0.5, 0.5); Not_Equal ('a', 'b'); Less (-1, 0);
       Within_Percent (5, 105, 100); Within_Percent (5.0, -0.96, -1.0); Error (Boom'Access, Program_Error'Identity);`,
      'procedure Boom is begin raise Program_Error; end;',
    ),
    ...main('g', 'handled', 'Equal ("a" & ASCII.LF, "b");\nexception when others => null;'),
    ...main('g', 'raises', 'raise Constraint_Error with "oops";'),
    ...main('g', 'verbose', 'loop Print_Code; end loop;'),
    ...main('g', 'typo', 'Nonsense;'),
    ...main('g', 'hangs', 'delay 60.0;', '', '--: --perf-factor=0.001\n'),
  });
  const { g } = await workspace.run();
  expect(mains(g)).toEqual({
    holds: ['passed', ''],
    handled: ['failed', 'handled.adb:4: expected "b", but found "a\\x0a"'],
    raises: ['failed', 'raised CONSTRAINT_ERROR : oops'],
    verbose: ['failed', expect.stringContaining('more than the limit of 10000 calls')],
    typo: ['failed', expect.stringMatching(/^does not build: typo.adb:4:\d+: .*"Nonsense" is undefined/)],
    hangs: ['failed', expect.stringContaining('timeout')],
  });
  expect(g).toMatchObject({ status: 'FAIL', counts: { passed: 1, failed: 5, skipped: 0, over_budget: 0 } });
  expect(g.message).toContain('5 of 6 failed: handled.adb:4: expected "b"');
});

test('every expectation can fail', async () => {
  const cases = [
    ['That (False);', 'expected TRUE, but found FALSE'],
    ['Equal (2, -3);', 'expected -3, but found 2'],
    ['Equal (True, False);', 'expected FALSE, but found TRUE'],
    ["Equal (1.0, Float'Succ (1.0));", 'expected 1.00000011920929E+00, but found 1.00000000000000E+00'],
    ['Not_Equal ("a", "a");', 'expected anything but "a", but found "a"'],
    ["Not_Equal ('a', 'a');", "expected anything but 'a', but found 'a'"],
    ['Less (2, 2);', 'expected less than 2, but found 2'],
    ['Within_Percent (5, 94, 100);', 'expected 100 within 5%, but found 94'],
    ['Within_Percent (5.0, 1.06, 1.0);', 'but found 1.06'],
    ["Error (Quiet'Access);", 'expected an exception, but none was raised'],
    ["Error (Boom'Access, Constraint_Error'Identity);", 'expected CONSTRAINT_ERROR, but found PROGRAM_ERROR: no'],
    ["Error (Unmet'Access);", 'inner'],
    ['Pairs.Equal ((1, 2), (1, 3));', 'Y =>  3), but found (X =>  1, Y =>  2)'],
    ['Head := new Node; Head.Next := Head; Head := null; Clean;', 'expected 0 unreachable blocks, but found 1'],
  ];
  const declarations = `${LIST} procedure Quiet is null; procedure Boom is begin raise Program_Error with "no"; end;
    procedure Unmet is begin That (False, "inner"); end;
    type Pair is record X, Y : Integer; end record; package Pairs is new Equality (Pair);`;
  const branches = cases.map(([statements], index) => `when ${index} => ${statements}`).join('\n');
  const body = `case Integer'Value (Ada.Command_Line.Argument (1)) is ${branches} when others => null; end case;`;
  const workspace = new TestWorkspace({
    ...group('g'),
    ...main('g', 'pick', body, declarations, 'with Ada.Command_Line;'),
  });
  const { g } = await workspace.run({ cleanup: 'none' });
  for (const [index, [, message]] of cases.entries()) {
    const ending = await workspace.start(`${g.ran.keptIn}/obj/bin/pick`, [String(index)]);
    expect(ending).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
  }
});

test("blocks are counted, the run-time library's too, and only lost ones are unreachable", async () => {
  const workspace = new TestWorkspace({
    ...group('g', 'options: --verbosity=debug'),
    'tests/g/test.gpr': 'project Test is for Object_Dir use "o"; for Exec_Dir use "e"; end Test;',
    ...main(
      'g',
      'heap',
      `Equal (Live_Blocks, 0);
       for N in 1 .. 5_000 loop Head := new Node'(Next => Head); end loop;
       Text := To_Unbounded_String ("held"); Owned := new Guard;
       Equal (Live_Blocks, 5_002); Clean;
       for N in 1 .. 4_000 loop declare Old : Link := Head; begin Head := Head.Next; Free (Old); end; end loop;
       Equal (Live_Blocks, 1_002); Clean;
       Head.Next := null; Equal (Unreachable, 999);
       Owned := null; Equal (Unreachable, 1_000);
       Print_Stats; Print_Code;`,
      `${LIST} procedure Free is new Ada.Unchecked_Deallocation (Node, Link); Text : Unbounded_String;
       type Guard is new Ada.Finalization.Controlled with null record; type Owner is access Guard; Owned : Owner;`,
      'with Ada.Finalization, Ada.Unchecked_Deallocation; with Ada.Strings.Unbounded; use Ada.Strings.Unbounded;',
    ),
  });
  const { g } = await workspace.run();
  expect(g).toMatchObject({ status: 'PASS', message: '' });
  expect(g.output).toMatch(/blocks: 5002 created, 5002 at the peak, 1002 live in \d+ bytes, 1000 unreachable/);
  expect(g.output).toContain('Source recreated from tree');
});

test('a controlled object of any shape is unreachable once it is lost, and not before', async () => {
  const allocators = {
    plain: ['Guard', 'new Guard'],
    class_wide: ["Guard'Class", "new Child'(Guard with 1)"],
    component: ['Holder', 'new Holder (3)'],
    constrained: ['Pair', 'new Pair'],
    unconstrained: ['Guards', 'new Guards (1 .. 3)'],
    built_in_place: ["Only'Class", "new Only'Class'(Make)"],
  };
  const kinds = `with Ada.Finalization; use Ada.Finalization; package Kinds is
    type Guard is new Controlled with null record;
    type Child is new Guard with record N : Integer; end record;
    type Guards is array (Positive range <>) of Guard;
    type Pair is array (1 .. 2) of Guard;
    type Holder (N : Natural) is record Items : Guards (1 .. N); end record;
    type Only is new Limited_Controlled with null record;
    function Make return Only'Class is (Only'(Limited_Controlled with null record));
    end Kinds;`;
  const steps = Object.entries(allocators).map(
    ([name, [type, allocator]], lost) => `declare type Owner is access ${type}; Owned : Owner;
      procedure Fill is begin Owned := ${allocator}; end;
      begin Fill; Equal (Unreachable, ${lost}); Owned := null; That (Unreachable = ${lost + 1}, "${name}"); end;`,
  );
  const { g } = await new TestWorkspace({
    ...group('g'),
    'tests/g/kinds.ads': kinds,
    ...main('g', 'lost', steps.join('\n'), '', 'with Kinds; use Kinds;'),
  }).run();
  expect(g).toMatchObject({ status: 'PASS', message: '' });
});

test("a file's first line overrides the group, which overrides the command line", async () => {
  const workspace = new TestWorkspace({
    ...group('g', 'options: --budget=0.001 --test=slow --test=quick --test=off'),
    ...main('g', 'slow', 'delay 0.02;'),
    ...main('g', 'quick', 'null;', '', '\ufeff--: --budget 600\r\n'),
    ...main('g', 'off', 'That (False);', '', '--: -F"skipped: not yet"\n'),
    ...main('g', 'unnamed', 'That (False);'),
    ...group('other'),
    ...main('other', 'slow', 'That (False);'),
  });
  const { g, other } = await workspace.run({ flags: { budget: ['600'], filter: ['^[A-Z]+$'], group: ['g'] } });
  expect(g).toMatchObject({ status: 'PASS', repeatable: false });
  expect(g.counts).toEqual({ passed: 1, failed: 0, skipped: 2, over_budget: 1 });
  expect(other).toMatchObject({ status: 'SKIP', message: 'no main is selected by --group=g' });

  const reasons = (flags) => review([g, other], flags);
  expect(reasons({ test: ['Slow.adb', 'unnamed'], group: ['g', 'tests/other/'] })).toEqual([]);
  expect(reasons({ test: ['slow', 'slwo'], group: ['g', 'h'] })).toEqual([
    expect.stringContaining('--test=slwo names no main'),
    expect.stringContaining('--group=h names no group'),
  ]);
});

test('mistakes are errors that name their place', async () => {
  const workspace = new TestWorkspace({
    ...group('empty'),
    ...group('stray'),
    'tests/stray/t.adb': 'procedur T is begin null; end T;',
    ...group('line'),
    ...main('line', 't', 'null;', '', '--: --perf-report=x.csv\n'),
    ...group('level', 'options: --verbosity=loud'),
    ...group('model', 'model: ../none'),
    ...group('slip', 'options: --test=t --test=u'),
    ...main('slip', 't', 'null;'),
    ...group('capitals'),
    'tests/capitals/T.ADB': 'with Expect; procedure T is begin null; end T;',
    ...group('function'),
    'tests/function/test.gpr': 'project Test is end Test;',
    'tests/function/t.ads': 'function T return Integer;',
    'tests/function/t.adb': 'with Expect; function T return Integer is begin return 1; end T;',
  });
  const results = await workspace.run();
  expect(new Set(Object.values(each(results, 'status')))).toEqual(new Set(['ERROR']));
  expect(each(results, 'message')).toEqual({
    empty: expect.stringContaining('has no main procedure'),
    stray: expect.stringContaining('tests/stray/t.adb is not a procedure without parameters'),
    line: expect.stringMatching(/^tests\/line\/t.adb:1: .*--perf-report/),
    level: expect.stringMatching(/^tests\/level\/test.yaml:2.*--verbosity: expected one of .* found "loud"/),
    model: expect.stringContaining('tests/none is not another folder with Ada sources'),
    slip: 'tests/slip/test.yaml:2: options: --test: the group has no main "u".',
    capitals: expect.stringContaining('T.ADB would not run'),
    function: expect.stringContaining('t.adb is not a procedure'),
  });
});

test('any line gives usable options, or an error at its place', () => {
  const words = '-F --filter --test --budget --perf-factor --verbose --use-model -- = " \' \\ ( [ 0 2 1e999 x'.split(
    ' ',
  );
  const line = fc.array(fc.oneof(fc.constantFrom(...words), fc.constant(' '), fc.string({ unit: 'binary' })));
  const property = fc.property(line, (parts) => {
    let options;
    try {
      options = withLine(commandLineOptions({}), parts.join(''), 'here');
    } catch (error) {
      return error instanceof TestError && error.message.startsWith('here: ');
    }
    return options.perfFactor > 0 && (options.budget ?? 1) > 0;
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("the model takes the library's place, and is part of the key", async () => {
  const body = (value) => `package body Lib is function Answer return Integer is (${value}); end Lib;`;
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': 'project Lib is end Lib;',
      'lib/lib.ads': 'package Lib is function Answer return Integer; end Lib;',
      'lib/lib.adb': body(42),
      'tests/g/simple/lib.adb': body(41),
      ...group('g', 'model: simple'),
      ...main('g', 't', 'Equal (Lib.Answer, 42);', '', 'with Lib;'),
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );
  expect((await workspace.run()).g.message).toContain('with the model: t.adb:4: expected 42, but found 41');
  const skipping = { flags: { 'skip-model': ['true'] } };
  expect((await workspace.run(skipping)).g.status).toBe('PASS');
  expect(ranAfresh(await workspace.run(skipping))).toEqual([]);

  const { key } = (await workspace.plan()).tickets['tests/g'].test;
  workspace.write({ 'tests/g/simple/lib.adb': body(42) });
  expect((await workspace.plan()).tickets['tests/g'].test.key).not.toBe(key);
});

test('under Nx, timings fill one report, and a filter that selects nothing fails the run', async () => {
  const speed = (name) => main(name, 'speed', `Benchmark ("=a,""b", Nothing'Access);`, 'procedure Nothing is null;');
  const workspace = new TestWorkspace({ ...group('a'), ...speed('a'), ...group('b'), ...speed('b') });
  const flags = { 'perf-report': ['new.csv'] };
  expect((await workspace.plan({ flags, cores: 3 })).tickets['tests/a']).toMatchObject({ uncached: true, cores: 3 });
  expect((await workspace.plan({ cores: 3 })).tickets['tests/a']).toMatchObject({ uncached: false, cores: 1 });

  const timed = await workspace.nx(['run-many', '-t', 'test', '--perf-report=new.csv', '--perf-rounds=8']);
  expect(timed).toMatchObject({ exitCode: 0 });
  expect(workspace.read('new.csv').trimEnd().split('\n')).toEqual([
    expect.stringMatching(/^group,test,benchmark,iterations,/),
    expect.stringMatching(/^a,speed,"'=a,""b",1000,1,/),
    expect.stringMatching(/^b,speed,.*,(\S+ ){7}\S+$/),
  ]);
  const compared = await workspace.command('nx-ada', ['perf', 'compare', 'new.csv', 'new.csv']);
  expect(compared).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('geometric mean 1.000') });

  const results = [workspace.record('a').result];
  expect(writePerfReport(results, 'new.csv', workspace.root)).toEqual([]);
  expect(writePerfReport(results, 'tests/a/speed.adb', workspace.root)).toEqual([
    expect.stringContaining('is not a performance report'),
  ]);

  const none = await workspace.command('run-tests', ['--filter=nothing']);
  expect(none).toMatchObject({ exitCode: 1, all: expect.stringContaining('selected by --filter=nothing') });
});

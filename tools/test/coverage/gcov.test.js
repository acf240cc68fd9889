import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { chooseMethod } from '#src/coverage/method.js';
import { keptMethod, keptParts } from '#src/run/coverage/kept-parts.js';
import { saveParts } from '#src/run/coverage/save.js';
import { libraryProject, main, WITH_LIBRARY } from '../support/ada.js';
import { tempFolder } from '../support/folders.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';
import { GCOV, gnatcovLines, lcovLines, measure, measuring, recorded, report, sampleWorkspace } from './support.js';

const execTest = (name, source, yaml = '') => ({
  [`tests/${name}/test.yaml`]: `driver: exec\n${yaml}`,
  [`tests/${name}/test.adb`]: source,
});

describe('on the sample', () => {
  const workspace = sampleWorkspace();
  const kept = tempFolder();
  let first;
  beforeAll(async () => {
    first = await measure(workspace, GCOV, { workRoot: kept, cleanup: 'none' });
  });

  test('every line that gnatcov wholly misses is missed, and none that it covers', async () => {
    const own = join(recorded, 'decision-merged');
    await report(workspace, [first.folder]);
    // gcov knows no exemptions.
    expect(lcovLines(workspace, false).sort()).toEqual([...gnatcovLines(own, '-'), 'calc.adb:44'].sort());
    expect(lcovLines(workspace, true)).toEqual(
      expect.arrayContaining(['calc.adb:51', 'stacks.adb:11', 'stacks.ads:22']),
    );
  });

  test('so it is for one test alone', async () => {
    await report(workspace, [(await measure(workspace, GCOV, { only: ['t2'] })).folder]);
    expect(lcovLines(workspace, false)).toEqual(
      expect.arrayContaining(gnatcovLines(join(recorded, 'decision-t2'), '-')),
    );
  });

  test('parts cached by another checkout merge with new ones', async () => {
    const { summary } = await report(workspace, [first.folder]);
    expect(JSON.stringify(workspace.record('t1').attachments)).not.toMatch(/"\//);
    const other = sampleWorkspace({}, 'elsewhere');
    cpSync(join(workspace.base, 'store'), join(other.base, 'store'), { recursive: true });
    other.edit('tests/t2/test.adb', 'Sign (-5) = -1', 'Sign (-5) + Sign (0) = -1');
    const { results, folder } = await measure(other, GCOV);
    expect(ranAfresh(results)).toEqual(['t2']);
    expect((await report(other, [folder])).summary.total.lines.covered).toBe(summary.total.lines.covered + 1);
  });

  test('a plain run has keys of its own', async () => {
    const { tickets } = await workspace.plan();
    expect(tickets['tests/t1'].test.key).not.toBe(first.results.t1.key);
  });

  test('kept directories give the same report, unless a trace is stale or gone', async () => {
    const fromKept = async () => {
      const folder = tempFolder();
      await saveParts(folder, await measuring(workspace, keptMethod(kept)), keptParts(kept));
      return report(workspace, [folder]);
    };
    const { summary, ...printed } = await report(workspace, [first.folder]);
    expect(await fromKept()).toEqual({ ...printed, summary: { ...summary, madeAt: expect.any(String) } });
    workspace.edit('lib/src/calc.adb', 'package body', '--  A new line.\npackage body');
    await expect(fromKept()).rejects.toThrow('t1 is stale: lib/src/calc.adb has changed');
    rmSync(join(kept, 't1/nx-ada-coverage.json'));
    await expect(fromKept()).rejects.toThrow('t1 has no coverage trace');
    expect(() => keptMethod(tempFolder())).toThrow('no working directory with a coverage trace');
  });
});

describe('with a library of contracts and variants', () => {
  const body = (value) =>
    `package body Lib is\n function F return Integer is\n begin\n  return ${value};\n end F;\nend Lib;\n`;
  const callsF = main('pragma Assert (F > 0);', ['Lib']);
  const vanishes = callsF
    .replace('begin', 'procedure Leave (N : Integer) with Import, Convention => C, External_Name => "_exit";\nbegin')
    .replace('end Test', 'Leave (0); end Test');
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr':
        'project Lib is\n for Source_Dirs use (".", external ("KIND", "one"));\n for Object_Dir use "obj";\nend Lib;',
      'lib/lib.ads': "package Lib is\n function F return Integer with Post => F'Result > 0;\nend Lib;\n",
      'lib/one/lib.adb': body(1),
      'lib/two/lib.adb': body(2),
      ...execTest('plain', callsF),
      ...execTest('variant', callsF, 'scenario: {KIND: two}'),
      ...execTest('vanishes', vanishes),
      ...execTest('idle', main('null;')),
      ...execTest('replaces', callsF),
      'tests/replaces/lib.adb': body(3),
      'tests/replaces/test.gpr':
        'project Test extends "lib" is\n for Source_Dirs use (".");\n for Main use ("test.adb");\n for Object_Dir use "obj";\n package Compiler is for Switches ("Ada") use ("-gnata"); end Compiler;\nend Test;',
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );
  const linesOf = async (...only) => {
    const { summary } = await report(workspace, [(await measure(workspace, GCOV, { only })).folder]);
    return Object.fromEntries(Object.entries(summary.files).map(([path, { lines }]) => [path, lines.covered]));
  };

  test('a body under a postcondition counts, and so does the body of another scenario', async () => {
    expect(await linesOf('plain')).toEqual({ 'lib/one/lib.adb': 1 });
    expect(await linesOf('variant')).toEqual({ 'lib/one/lib.adb': 0, 'lib/two/lib.adb': 1 });
  });

  test("a test's own version of a unit does not count, and an empty result is an error", async () => {
    await expect(linesOf('replaces', 'idle')).rejects.toThrow(/^The coverage is empty/);
  });

  test('a program that leaves no trace is an error', async () => {
    const { results, folder } = await measure(workspace, GCOV, { only: ['vanishes', 'plain'] });
    expect(each(results, 'status')).toEqual({ plain: 'PASS', vanishes: 'ERROR' });
    expect((await report(workspace, [folder])).problems).toEqual([expect.stringContaining('wrote no coverage trace')]);
  });

  test('a unit that does not compile makes the report partial', async () => {
    workspace.write({ 'lib/broken.ads': 'package Broken is X : No_Such_Type; end Broken;' });
    const { problems, summary } = await report(workspace, [
      (await measure(workspace, GCOV, { only: ['plain'] })).folder,
    ]);
    expect(problems).toEqual([expect.stringMatching(/could not be read whole[^]*broken\.ads/)]);
    expect(summary.partial).toBe(true);
  });
});

test('tasks, protected objects and instances of generic subprograms count', async () => {
  const source = `procedure Busy is
     V : Integer := 0 with Volatile; -- ran
     task T is entry Go; entry Never; end T; -- ran
     task body T is begin
        select -- ran
           accept Go do -- ran
              V := 1; -- ran
           end Go;
        or accept Never; -- missed
        end select;
     end T;
     protected P is entry E; procedure Idle; end P; -- ran
     protected body P is
        entry E when True is begin
           V := 2; -- ran
        end E;
        procedure Idle is begin
           V := 3; -- missed
        end Idle;
     end P;
     generic procedure G;
     procedure G is begin
        V := 4; -- ran
     end G;
     procedure I is new G; -- ran
  begin
     T.Go; P.E; I; -- ran
  end Busy;`;
  const files = {
    'lib/lib.gpr': libraryProject(),
    'lib/src/busy.adb': source,
    ...execTest('t', `with Busy;\n${main('Busy;')}`),
  };
  const workspace = new TestWorkspace(files, WITH_LIBRARY);
  await report(workspace, [(await measure(workspace, GCOV)).folder]);
  const marked = (mark) => source.split('\n').flatMap((line, at) => (line.endsWith(mark) ? `busy.adb:${at + 1}` : []));
  expect([lcovLines(workspace, true), lcovLines(workspace, false)]).toEqual([marked('ran'), marked('missed')]);
});

test('a task that is at work when the program exits makes no line count that did not run', async () => {
  const source = `procedure Serve (Wait : Boolean; Started : access procedure) is
     Stop  : Boolean := False with Atomic; -- ran
     Turns : Natural := 0 with Volatile; -- ran
  begin
     Started.all; -- ran
     while not Stop loop -- ran
        Turns := (Turns + 1) mod 1000; -- ran
        if Wait then -- ran
           delay 100.0; -- waited
        end if;
     end loop;
     if Turns > 5000 then -- missed
        Turns := 1; -- missed
     else
        Turns := 2; -- missed
     end if;
  end Serve;`;
  const client = `with Ada.Command_Line, GNAT.OS_Lib, Serve;
  procedure Test is
     Has_Started : Boolean := False with Atomic;
     procedure Started is begin Has_Started := True; end;
     task Server;
     task body Server is begin Serve (Ada.Command_Line.Argument_Count > 0, Started'Access); end;
  begin
     while not Has_Started loop delay 0.01; end loop;
     GNAT.OS_Lib.OS_Exit (0);
  end Test;`;
  const files = {
    'lib/lib.gpr': libraryProject(),
    'lib/src/serve.adb': source,
    ...execTest('busy', client),
    // The program of a script is measured as that of exec is.
    ...execTest('waits', client),
    'tests/waits/test.yaml': 'driver: script\ncommand: [sh, -c, obj/test wait]\nprograms: [{project: test.gpr}]',
  };
  const workspace = new TestWorkspace(files, WITH_LIBRARY);
  const marked = (mark) => source.split('\n').flatMap((line, at) => (mark.test(line) ? `serve.adb:${at + 1}` : []));
  const covered = async (name) => {
    const { folder, results } = await measure(workspace, GCOV, { only: [name] });
    await report(workspace, [folder]);
    return [lcovLines(workspace, true), results[name].notes];
  };
  expect(await covered('busy')).toEqual([marked(/ran$/), [expect.stringContaining('certainly ran')]]);
  expect(await covered('waits')).toEqual([marked(/(ran|waited)$/), []]);
});

test('gnatcov is preferred, and decisions need it', () => {
  const [has, lacks] = [{ which: () => '/bin/gnatcov' }, { which: () => undefined }];
  expect(chooseMethod({ level: 'stmt' }, has).backEnd).toBe('gnatcov');
  expect(chooseMethod({ level: 'stmt' }, lacks).backEnd).toBe('gcov');
  expect(() => chooseMethod({ level: 'stmt+decision' }, lacks)).toThrow('needs gnatcov, which is not on PATH');
});

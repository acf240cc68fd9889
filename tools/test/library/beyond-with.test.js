// What a build needs that no with clause leads to.

import { symlinkSync } from 'node:fs';
import { affectedSince } from '#src/nx/affected-projects.js';
import { checks, unit } from '../support/ada.js';
import { gpr, libraryGpr } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';

const ASSERTS = 'package Compiler is for Default_Switches ("Ada") use ("-gnata"); end Compiler;';
const MIXED = 'for Languages use ("Ada", "C"); for Source_Dirs use ("src"); for Object_Dir use "obj";';
const cSwitches = (list) => `package Compiler is for Switches ("C") use (${list}); end Compiler;`;
const imports = (name, symbol, more = '') =>
  `package ${name} is ${more} function Value return Integer with Import, Convention => C, External_Name => ${symbol}; end;`;
const ownProject = (declarations, withs) =>
  gpr('Test', `for Object_Dir use "obj"; for Main use ("test.adb"); ${declarations}`, withs);

/** A workspace whose libraries are the project files among `files` at libs/NAME/NAME.gpr. */
function workspaceOf(files, scenarios = {}) {
  const libraries = Object.keys(files).flatMap((project) => {
    const [, name] = /^libs\/(\w+)\/(\1|lib)\.gpr$/i.exec(project) ?? [];
    return name ? [[name, { project, scenario: scenarios[name] ?? {} }]] : [];
  });
  return new TestWorkspace(files, { libraries: Object.fromEntries(libraries) });
}

/** The tests that did not pass, with their logs. */
const failures = (results) =>
  Object.values(results).flatMap(({ name, status, message, log }) => (status === 'PASS' ? [] : [name, message, log]));

test('sources are staged in hidden folders, by naming exception, and by a path that climbs and comes back', async () => {
  const naming = 'package Naming is for Implementation_Exceptions ("C") use ("f.old"); end Naming;';
  const workspace = workspaceOf({
    'libs/a/A.GPR': gpr('A', `${MIXED} for Source_Dirs use ("../a/src/**"); ${naming}`, ['../../libs/a/B.GPR']),
    'libs/a/B.GPR': gpr('B', '', [], 'abstract'),
    'libs/a/src/f.old': 'int f (void) { return 1; }',
    'libs/a/src/.generated/p.ads': imports('P', '"f"'),
    ...unit('libs/a/src/node_modules', 'Q', 2),
    ...checks('t', 'P.Value + Q.Value = 3', ['P', 'Q']),
  });
  expect(failures(await workspace.run())).toEqual([]);
});

test('what C includes is staged whatever its path or suffix, so that no other header takes its place', async () => {
  const workspace = workspaceOf({
    'libs/a/a.gpr': gpr('A', MIXED + cSwitches('"-I../inc", "-include", "../forced/first.cfg"')),
    'libs/a/src/p.ads': imports('P', '"f"'),
    'libs/a/src/f.c': [
      '#include "../include/zero.h"',
      '#include "level.tbl"',
      '#if __has_include("../optional/extra.cfg")\n#define EXTRA 100\n#else\n#define EXTRA 0\n#endif',
      'int f (void) { return ZERO + LEVEL + EXTRA + FORCED; }',
    ].join('\n'),
    'libs/a/include/zero.h': '#define ZERO 0',
    'libs/a/src/level.tbl': '#define LEVEL 1',
    'libs/a/inc/level.tbl': '#define LEVEL 2',
    'libs/a/optional/extra.cfg': '',
    'libs/a/forced/first.cfg': '#include "second.cfg"',
    'libs/a/forced/second.cfg': '#define FORCED 10',
    ...checks('t', 'P.Value = 111', ['P']),
    ...checks('own', 'Own.Value = 5', ['Own']),
    'tests/own/test.gpr': ownProject('for Languages use ("Ada", "C");' + ASSERTS),
    'tests/own/own.ads': imports('Own', '"own"'),
    'tests/own/five.c': '#include "../../common/five.x"\nint own (void) { return FIVE; }',
    'common/five.x': '#define FIVE 5',
  });
  expect(failures(await workspace.run())).toEqual([]);
  workspace.write({ 'libs/a/forced/second.cfg': '#define FORCED 20', 'common/five.x': '#define FIVE 6' });
  expect(each(await workspace.run(), 'status')).toEqual({ t: 'FAIL', own: 'FAIL' });
});

test('a unit that only the linker reaches is staged, even where another symbol would do', async () => {
  const workspace = workspaceOf({
    'libs/a/a.gpr': libraryGpr('A'),
    'libs/a/src/p.ads': imports('P', '"getpid"'),
    'libs/a/src/port.ads':
      'package Port is function F return Integer with Export, Convention => C, External_Name => "getpid"; end;',
    'libs/a/src/port.adb': 'package body Port is function F return Integer is (-7); end;',
    'libs/a/src/q.ads': imports('Q', '"inner__value"'),
    ...unit('libs/a/src', 'Inner', 8),
    ...unit('libs/a/src', 'Unused', 0),
    ...checks('t', 'P.Value + Q.Value = 1', ['P', 'Q']),
    'libs/b/b.gpr': gpr('B', 'for Source_Dirs use ("src"); for Object_Dir use "obj";'),
    'libs/b/src/aaa.ads': 'package Aaa is end Aaa;',
    'libs/b/src/boot.ads': 'package Boot is pragma Elaborate_Body; end Boot;',
    'libs/b/src/boot.adb': 'package body Boot is begin raise Program_Error with "bound too"; end Boot;',
    'tests/c_main/test.yaml': 'driver: exec\nmain: start.c',
    'tests/c_main/test.gpr': gpr('Test', 'for Languages use ("C"); for Main use ("start.c");', ['b']),
    'tests/c_main/start.c': 'void adainit (void); int main (void) { adainit (); return 0; }',
  });
  expect(await workspace.run()).toMatchObject({
    t: { status: 'PASS' },
    c_main: { status: 'FAIL', log: expect.stringContaining('bound too') },
  });
  expect(Object.keys(workspace.record('t').parts)).not.toContain('library/a/src/unused.adb');
});

test('an archive that a pragma names by a relative path, and a file that a source embeds, are in the key', async () => {
  const asm = '.data; .globl blob; blob: .incbin ""../data/blob.bin""; .text';
  const workspace = workspaceOf({
    'libs/a/a.gpr': gpr('A', 'for Source_Dirs use ("src"); for Object_Dir use "obj";'),
    'libs/a/src/p.ads': imports('P', '"answer"', 'pragma Linker_Options ("../../../vendor/" & "libanswer.a");'),
    'libs/a/src/q.ads': 'package Q is procedure Emit; C : Character with Import, External_Name => "blob"; end;',
    'libs/a/src/q.adb': `with System.Machine_Code; package body Q is procedure Emit is begin
      System.Machine_Code.Asm ("${asm}", Volatile => True); end; end;`,
    'libs/a/data/blob.bin': 'x',
    'vendor/answer.c': 'int answer (void) { return 42; }',
    ...checks('t', "P.Value = 42 and Q.C = 'x'", ['P', 'Q']),
  });
  await workspace.start('sh', ['-c', 'cd vendor && gcc -c answer.c && ar rcs libanswer.a answer.o']);
  expect(failures(await workspace.run())).toEqual([]);
  expect(Object.keys(workspace.record('t').parts)).toEqual(
    expect.arrayContaining(['library/a/../../vendor/libanswer.a', 'library/a/data/blob.bin']),
  );
  workspace.write({ 'libs/a/data/blob.bin': 'y' });
  expect((await workspace.run()).t.status).toBe('FAIL');
});

test('a closure that proves too narrow is widened, and the files that it gains count', async () => {
  const workspace = workspaceOf({
    'libs/a/a.gpr': libraryGpr('A'),
    'libs/a/src/p.ads': imports('P', '"inner_" & "_value"'),
    ...unit('libs/a/src', 'Inner', 1),
    ...checks('symbol', 'P.Value = 1', ['P'], 'inputs: []'),
    'libs/b/b.gpr': gpr('B', MIXED),
    'libs/b/src/q.ads': imports('Q', '"f"'),
    'libs/b/src/f.c': '#define TEXT(x) #x\n#include TEXT(../tables/one.tbl)\nint f (void) { return ONE; }',
    'libs/b/tables/one.tbl': '#define ONE 1',
    ...checks('header', 'Q.Value = 1', ['Q'], 'inputs: []'),
  });
  await workspace.commit();
  const first = await workspace.run();
  expect(failures(first)).toEqual([]);
  expect(each(await workspace.run(), 'cached')).toEqual({ symbol: true, header: true });
  workspace.write({ ...unit('libs/a/src', 'Inner', 2), 'libs/b/tables/one.tbl': '#include "absent.tbl"' });
  const run = await workspace.open();
  const { affected } = await affectedSince(run, run.entries, 'main');
  expect(affected.map(({ test }) => test.name).sort()).toEqual(['a', 'b', 'header', 'symbol']);
  expect(await workspace.run()).toMatchObject({
    symbol: { status: 'FAIL', log: expect.stringContaining('ASSERT') },
    header: { status: 'FAIL', log: expect.stringContaining('absent.tbl: No such file') },
  });
});

test('of two libraries with one file name, a test gets the one that it means, or is asked which', async () => {
  const workspace = workspaceOf({
    'libs/v1/lib.gpr': gpr('Lib'),
    'libs/v2/lib.gpr': gpr('Lib'),
    ...unit('libs/v1', 'P', 1),
    ...unit('libs/v2', 'Q', 2),
    ...checks('two', 'Q.Value = 2', ['Q']),
    ...checks('either', 'True'),
    'tests/either/test.gpr': ownProject('', ['lib']),
  });
  expect(await workspace.run()).toMatchObject({
    two: { status: 'PASS' },
    either: { status: 'ERROR', message: expect.stringMatching(/may be .*v1\/lib.gpr or .*v2\/lib.gpr/) },
  });
});

test("a library's scenario holds for the tests that import it, and for no others", async () => {
  const chosen = (name) => gpr(name, 'for Source_Dirs use (external ("IMPL", "plain"));');
  const workspace = workspaceOf(
    {
      ...Object.fromEntries(['a', 'b', 'c'].map((name) => [`libs/${name}/${name}.gpr`, chosen(name)])),
      'libs/d/d.gpr': gpr('D', '', ['part.gpr'], 'abstract'),
      'libs/d/part.gpr': chosen('Part'),
      ...unit('libs/a/native', 'A', 1),
      ...unit('libs/b/portable', 'B', 1),
      ...unit('libs/c/plain', 'C', 1),
      ...checks('a', 'True', ['A']),
      ...checks('b', 'True', ['B']),
      ...checks('c', 'True', ['C']),
      ...checks('both', 'True', ['A', 'B']),
      ...checks('decided', 'True', ['A', 'B'], 'scenario: {IMPL: own}'),
      'tests/decided/test.gpr': ownProject('', ['a', 'b']),
      ...checks('part', 'True'),
      'tests/part/test.gpr': ownProject('', ['../../libs/d/part.gpr']),
      ...checks('linked', 'True'),
      'tests/linked/test.gpr': ownProject('', ['../../link/a.gpr']),
    },
    { a: { IMPL: 'native' }, b: { IMPL: 'portable' }, d: { IMPL: 'fast' } },
  );
  symlinkSync('libs/a', workspace.path('link'));
  const run = await workspace.open();
  const seen = {};
  for (const entry of run.entries.filter(({ library }) => library === undefined)) {
    const { decided, tree } = await run.planner.plan(entry);
    seen[entry.test.name] = decided?.message ?? tree.projects.scenario.IMPL;
  }
  expect(seen).toEqual({
    ...{ a: 'native', b: 'portable', c: undefined, decided: 'own', part: 'fast', linked: 'native' },
    both: expect.stringContaining('the scenario of a has IMPL=native and that of b has IMPL=portable'),
  });
});

test("what a build by hand left is not staged, but a test's own files of those suffixes are", async () => {
  const data = ['one.stdout', 'blob.o', 'cases/x.ali', 'cases/x.o', 'obj/kept.stderr'];
  const workspace = workspaceOf({
    ...checks('t', 'True'),
    'tests/t/test.gpr': ownProject('for Languages use ("Ada", "C");'),
    'tests/t/f.c': 'int f;',
    ...Object.fromEntries(data.map((path) => [`tests/t/${path}`, ''])),
  });
  await workspace.start('gprbuild', ['-P', 'tests/t/test.gpr']);
  const run = await workspace.open();
  const staged = [...(await run.planner.plan(run.entries[0])).client.files.keys()];
  expect(staged).toEqual(expect.arrayContaining(data));
  expect(staged.filter((path) => /^obj\/(test|b__|f\.[oc])/.test(path))).toEqual([]);
});

test("a library's own objects are not staged, even where a switch has their folder searched", async () => {
  const workspace = workspaceOf({
    'libs/a/a.gpr': gpr('A', MIXED + cSwitches('"-I."')),
    'libs/a/src/p.ads': imports('P', '"f"'),
    'libs/a/src/f.c': 'int f (void) { return 1; }',
    ...checks('t', 'P.Value = 1', ['P']),
  });
  await workspace.start('gprbuild', ['-p', '-P', 'libs/a/a.gpr']);
  workspace.edit('libs/a/src/f.c', '1', '2');
  expect((await workspace.run()).t).toMatchObject({ status: 'FAIL', log: expect.stringContaining('ASSERT') });
  expect(Object.keys(workspace.record('t').parts)).not.toContain('library/a/obj/f.o');
});

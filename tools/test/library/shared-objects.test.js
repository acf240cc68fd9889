import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { wrapped } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

/** Returns what gives the library bodies compiled since it was last called. */
function watchCompiler(workspace) {
  const log = join(workspace.base, 'compiled');
  workspace.addTools({ gprbuild: wrapped('gprbuild').replace(/^exec (.*) "\$@"/m, `exec $1 "$@" -v >> '${log}'`) });
  return () => {
    const compiled = [...readFileSync(log, 'utf8').matchAll(/ -c .*\/src\/(\w+)\.adb$/gm)].map(([, name]) => name);
    rmSync(log);
    return compiled.sort();
  };
}

test('each unit is compiled once, and again only when something that it read has changed', async () => {
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      ...unit('lib/src', 'A', 'B.Value', ['B']),
      ...unit('lib/src', 'B', 1),
      ...unit('lib/src', 'C', 1),
      ...checks('one', 'A.Value = C.Value', ['A', 'C']),
      ...checks('two', 'A.Value = 1', ['A']),
      ...checks('three', 'C.Value = 1', ['C']),
    },
    WITH_LIBRARY,
  );
  const compiled = watchCompiler(workspace);
  await workspace.run({ cores: 1 });
  expect(compiled()).toEqual(['a', 'b', 'c']);

  workspace.edit('lib/src/b.adb', '(1)', '(2)');
  const results = await workspace.run({ cores: 1 });
  expect([ranAfresh(results), each(results, 'status')]).toEqual([
    ['one', 'two'],
    { one: 'FAIL', two: 'FAIL', three: 'PASS' },
  ]);
  expect(compiled()).toEqual(['b']);

  await workspace.run({ noCache: true, only: ['three'] });
  expect(compiled()).toEqual(['c']);
});

test("objects are shared under gprbuild's -s too, which compares their switches", async () => {
  const project = `with "lib"; project Test is for Main use ("test.adb"); for Object_Dir use "obj";
    package Builder is for Switches ("Ada") use ("-s"); for Global_Configuration_Pragmas use "all.adc"; end Builder;
    end Test;`;
  const client = (name) => ({
    ...checks(name, 'A.Value = 1', ['A']),
    [`tests/${name}/test.gpr`]: project,
    [`tests/${name}/all.adc`]: 'pragma Assertion_Policy (Check);',
  });
  const files = { 'lib/lib.gpr': libraryProject(), ...unit('lib/src', 'A', 1), ...client('one'), ...client('two') };
  const workspace = new TestWorkspace(files, WITH_LIBRARY);
  const compiled = watchCompiler(workspace);
  expect(each(await workspace.run({ cores: 1 }), 'status')).toEqual({ one: 'PASS', two: 'PASS' });
  expect(compiled()).toEqual(['a']);
});

test('two profiles that differ by one file of pragmas share no object', async () => {
  const project = `with "lib"; project Test is for Main use ("test.adb"); for Object_Dir use "obj";
    package Builder is for Global_Configuration_Pragmas use "profile.adc"; end Builder; end Test;`;
  const profile = (name, policy) => ({
    [`tests/${name}/test.yaml`]: 'driver: exec',
    [`tests/${name}/test.gpr`]: project,
    [`tests/${name}/profile.adc`]: `pragma Assertion_Policy (${policy});`,
    [`tests/${name}/test.adb`]: `with Refuse; procedure Test is begin Refuse; end Test; -- ${name}`,
  });
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      'lib/src/refuse.adb': 'procedure Refuse is begin pragma Assert (False); end Refuse;',
      ...profile('a', 'Ignore'),
      ...profile('b', 'Check'),
      ...profile('c', 'Ignore'),
    },
    WITH_LIBRARY,
  );
  const compiled = watchCompiler(workspace);
  expect(each(await workspace.run({ cores: 1 }), 'status')).toEqual({ a: 'PASS', b: 'FAIL', c: 'PASS' });
  expect(compiled()).toEqual(['refuse', 'refuse']);
});

test("a test's own units are compiled again only when they must be, or when they leave more than an object", async () => {
  const project = (switches) => `with "lib"; project Test is
    for Source_Dirs use ("src"); for Main use ("test.adb"); for Object_Dir use "obj";
    package Compiler is for Switches ("Ada") use (${switches}); end Compiler; end Test;`;
  const own = (name, switches) => ({
    [`tests/${name}/test.yaml`]: 'driver: exec',
    [`tests/${name}/test.gpr`]: project(switches),
    [`tests/${name}/src/test.adb`]: 'with A; procedure Test is begin pragma Assert (A.Value = A.Wanted); end Test;',
  });
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      ...unit('lib/src', 'A', 1),
      'lib/src/a.ads': 'package A is Wanted : constant := 1; function Value return Integer; end A;',
      ...own('plain', '"-gnata"'),
      ...own('usage', '"-gnata", "-fstack-usage"'),
    },
    WITH_LIBRARY,
  );
  const compiled = watchCompiler(workspace);
  const statusesOf = async (...only) => Object.values(each(await workspace.run({ cores: 1, only }), 'status'));
  await statusesOf('plain', 'usage');
  compiled();
  workspace.edit('lib/src/a.adb', '(1)', '(2)');
  expect([await statusesOf('plain'), compiled()]).toEqual([['FAIL'], ['a']]);
  expect([await statusesOf('usage'), compiled()]).toEqual([['FAIL'], ['test']]);
  workspace.edit('lib/src/a.ads', ':= 1', ':= 2');
  expect([await statusesOf('plain'), compiled()]).toEqual([['PASS'], ['a', 'test']]);
  workspace.edit('tests/plain/test.gpr', '"-gnata"', '"-gnata", "-O1"');
  expect([await statusesOf('plain'), compiled()]).toEqual([['PASS'], ['test']]);
});

import { main } from '../support/ada.js';
import { gpr, libraryGpr, program, valuePackage } from '../support/projects.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const asserts = (name, unit, value) => ({
  [`tests/${name}/test.yaml`]: 'driver: exec',
  [`tests/${name}/test.adb`]: main(`pragma Assert (Value = ${value});`, [unit]),
});
const librariesAt = (paths) => ({
  libraries: Object.fromEntries(Object.entries(paths).map(([name, project]) => [name, { project }])),
});

test('libraries import each other by name and by path, and an edit reruns the tests that reach it', async () => {
  const workspace = new TestWorkspace(
    {
      'shared.gpr': gpr('Shared', 'Switches := ("-O1");', [], 'abstract'),
      'libs/base/base.gpr': libraryGpr(
        'Base',
        'package Compiler is for Switches ("Ada") use Shared.Switches; end Compiler;',
        ['../../shared.gpr'],
      ),
      'libs/base/src/one.ads': valuePackage('One', '1'),
      'libs/base/src/nine.ads': valuePackage('Nine', '9'),
      'libs/mid/mid.gpr': libraryGpr('Mid', 'for Library_Kind use "relocatable";'),
      'libs/mid/src/five.ads': valuePackage('Five', '5'),
      'libs/top/top.gpr': libraryGpr('Top', 'for Library_Interface use ("Six");', ['base', '../mid/mid.gpr']),
      'libs/top/src/six.ads': valuePackage('Six', 'One.Value + Five.Value', ['One', 'Five']),
      ...asserts('six', 'Six', 6),
      ...asserts('nine', 'Nine', 9),
    },
    librariesAt({ shared: 'shared.gpr', base: 'libs/base/base.gpr', top: 'libs/top/top.gpr' }),
  );
  await workspace.commit();
  const only = ['six', 'nine', 'shared', 'top'];
  expect(each(await workspace.run({ only }), 'status')).toEqual({
    six: 'PASS',
    nine: 'PASS',
    shared: 'PASS',
    top: 'PASS',
  });
  expect(await workspace.git('status', '--short')).toBe('');
  workspace.edit('libs/base/src/one.ads', '(1)', '(2)');
  const results = await workspace.run();
  expect(each(results, 'status')).toEqual({ six: 'FAIL', nine: 'PASS' });
  expect(ranAfresh(results)).toEqual(['six']);
});

test('an edit to a C header, in the library or beside it, is noticed', async () => {
  const workspace = new TestWorkspace(
    {
      'mixed.gpr': libraryGpr(
        'Mixed',
        `for Languages use ("Ada", "C");
         package Compiler is for Switches ("C") use ("-I../include"); end Compiler;`,
      ),
      'include/deep/far.h': '#define FAR 1\n',
      'src/sub/near.h': '#define NEAR 1\n',
      'src/value.c': '#include "sub/near.h"\n#include "deep/far.h"\nint value(void) { return NEAR + FAR; }\n',
      'src/glue.ads': 'package Glue is function Value return Integer with Import, Convention => C; end Glue;',
      ...asserts('t', 'Glue', 2),
    },
    librariesAt({ mixed: 'mixed.gpr' }),
  );
  expect((await workspace.run()).t).toMatchObject({ status: 'PASS' });
  workspace.edit('src/sub/near.h', '1', '0');
  expect((await workspace.run()).t.log).toContain('ASSERTION_ERROR');
  workspace.edit('include/deep/far.h', '1', '2');
  expect((await workspace.run()).t.status).toBe('PASS');
});

test("a test's own project reaches a library by a relative path, under the scenario that is in force", async () => {
  const test = (name, yaml) => ({
    [`tests/${name}/test.yaml`]: `driver: exec\n${yaml}`,
    [`tests/${name}/test.gpr`]: gpr('Test', 'for Main use ("test.adb"); for Object_Dir use "obj";', ['../../lib/l']),
    [`tests/${name}/test.adb`]: program('Test', "Put_Line (P.Value'Image);", ['P']),
  });
  const workspace = new TestWorkspace(
    {
      'lib/l.gpr': gpr('L', 'for Source_Dirs use (external ("KIND"));'),
      'lib/a/p.ads': valuePackage('P', '1'),
      'lib/b/p.ads': valuePackage('P', '2'),
      ...test('inherits', ''),
      ...test('misspelt', 'matrix: {KINT: [b]}'),
      ...test('overrides', 'scenario: {KIND: b}'),
    },
    { libraries: { l: { project: 'lib/l.gpr', scenario: { KIND: 'a' } } } },
  );
  expect((await workspace.run({ rewrite: true }))['misspelt__KINT-b']).toMatchObject({
    status: 'ERROR',
    message: expect.stringMatching(/test.yaml:2: matrix: no project reads "KINT".* KIND/),
  });
  expect(['inherits', 'overrides'].map((name) => workspace.read(`tests/${name}/test.out`))).toEqual([' 1\n', ' 2\n']);
});

test('the project that comes with gnatprove is an input of a library that extends it', async () => {
  const workspace = new TestWorkspace(
    {
      '../lib/gnat/sparklib_external.gpr': gpr('SPARKlib_External', 'for Source_Dirs use ("../../include");'),
      '../include/lemmas.ads': valuePackage('Lemmas', '3'),
      'mine/sparklib.gpr': 'project SPARKlib extends "sparklib_external" is for Object_Dir use "obj"; end SPARKlib;',
      ...asserts('t', 'Lemmas', 3),
    },
    librariesAt({ lemmas: 'mine/sparklib.gpr' }),
  );
  workspace.addTools({ gnatprove: '#!/bin/sh\n' });
  expect((await workspace.run()).t).toMatchObject({ status: 'PASS' });
  expect(Object.keys(workspace.record('t').parts)).toContainEqual(expect.stringContaining('lemmas.ads'));
});

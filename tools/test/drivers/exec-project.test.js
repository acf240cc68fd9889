import { gpr, program, valuePackage } from '../support/projects.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const APP = {
  'app/app.gpr': gpr(
    'App',
    `for Main use ("first.adb", "second"); for Object_Dir use "obj"; for Exec_Dir use "../bin";
     package Builder is for Executable ("first.adb") use "renamed"; end Builder;`,
  ),
  'app/first.adb': program('First', "Put_Line (P.Value'Image);", ['P']),
  'app/second.adb': program(
    'Second',
    'declare F : File_Type; begin Open (F, In_File, "grids/a"); Put_Line (Get_Line (F)); end;',
  ),
  'app/p.ads': valuePackage('P', '1'),
  'app/grids/a': 'cell\n',
};
const runs = (name, yaml) => ({ [`tests/${name}/test.yaml`]: `driver: exec\nproject: ../../app/app.gpr\n${yaml}` });

test('each main of a project outside the test is built alone, and depends only on what it reaches', async () => {
  const workspace = new TestWorkspace({
    ...APP,
    ...runs('first', 'main: first'),
    ...runs('second', 'main: second.adb\ndata: [../../app/grids]'),
    'tests/first/test.out': ' 1\n',
    'tests/second/test.out': 'cell\n',
  });
  await workspace.commit();
  expect(each(await workspace.run(), 'status')).toEqual({ first: 'PASS', second: 'PASS' });
  expect(await workspace.git('status', '--short')).toBe('');
  workspace.write({ 'app/p.ads': 'nonsense' });
  expect(ranAfresh(await workspace.run())).toEqual(['first']);
  workspace.write({ 'app/grids/a': 'other\n' });
  expect((await workspace.run({ only: ['second'] })).second.diff).toContain('+other');
});

test('a main is found when the suffix of bodies has two dots', async () => {
  const naming = 'package Naming is for Body_Suffix ("Ada") use ".2.ada"; end Naming;';
  const workspace = new TestWorkspace({
    'app/app.gpr': gpr('App', `for Main use ("yes.2.ada"); ${naming}`),
    'app/yes.2.ada': 'procedure Yes is begin null; end Yes;',
    ...runs('yes', 'main: yes'),
  });
  expect(each(await workspace.run(), 'status')).toEqual({ yes: 'PASS' });
});

test('a wrong main or data path is an ERROR that names the line and the fix', async () => {
  const workspace = new TestWorkspace({
    ...APP,
    ...runs('unnamed', ''),
    ...runs('unknown', 'main: third.adb'),
    ...runs('lost', 'main: first\ndata: [nowhere]'),
    ...runs('all', 'main: first\ndata: [../..]'),
    ...runs('clash', 'main: first\ndata: [../lost/test.yaml]'),
  });
  const results = await workspace.run();
  expect(new Set(Object.values(each(results, 'status')))).toEqual(new Set(['ERROR']));
  expect(each(results, 'message')).toEqual({
    unnamed: expect.stringContaining('(first.adb, second), but the key is missing'),
    unknown: expect.stringMatching(/test.yaml:3: main: .* but found "third.adb"/),
    lost: expect.stringContaining('test.yaml:4: data: there is no file or folder nowhere'),
    all: expect.stringContaining('holds the test itself'),
    clash: expect.stringContaining('already has a test.yaml'),
  });
});

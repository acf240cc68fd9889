import { readdirSync } from 'node:fs';
import { main, prints } from '../support/ada.js';
import { each, TestWorkspace } from '../support/workspace.js';

const exec = (name, source, yaml = '', more = {}) => ({
  [`tests/${name}/test.yaml`]: `driver: exec\n${yaml}`,
  [`tests/${name}/test.adb`]: source,
  ...Object.fromEntries(Object.entries(more).map(([path, content]) => [`tests/${name}/${path}`, content])),
});

test('a program passes only when it builds, exits with 0 and prints nothing', async () => {
  const workspace = new TestWorkspace({
    ...exec('silent', main('null;')),
    ...exec('blank', prints('   ')),
    ...exec('talks', prints('hello')),
    ...exec('asserts', main('pragma Assert (False);')),
    ...exec('broken', 'procedure Test is begin nonsense; end Test;'),
    ...exec('nothing', '', 'runs: []'),
  });
  const results = await workspace.run();
  expect(each(results, 'message')).toEqual({
    silent: '',
    blank: '',
    talks: 'unexpected output',
    asserts: 'non-zero status code',
    broken: 'non-zero status code',
    nothing: '',
  });
  expect(results.talks).toMatchObject({ status: 'FAIL', diff: expect.stringContaining('+hello') });
  expect(results.broken.log).toContain('"nonsense" is undefined');
  expect(readdirSync(workspace.path('tests/silent')).sort()).toEqual(['test.adb', 'test.yaml']);
});

test('arguments and standard input reach the program, and test.out is its expected output', async () => {
  const echo = main('Put_Line (Argument (1) & Get_Line);', ['Ada.Text_IO', 'Ada.Command_Line']);
  const yaml = 'args: ["$HOME; "]\nstdin: input.txt';
  const workspace = new TestWorkspace({
    ...exec('right', echo, yaml, { 'input.txt': 'line\n', 'test.out': '$HOME; line\r\n' }),
    ...exec('mute', main('null;'), '', { 'test.out': 'something\n' }),
    ...exec('unfed', echo, yaml),
  });
  const results = await workspace.run();
  expect(each(results, 'status')).toEqual({ right: 'PASS', mute: 'FAIL', unfed: 'ERROR' });
  expect(results.unfed.message).toContain('no file input.txt');
});

test('a matrix gives one test for each combination, each with its own baseline', async () => {
  const project = `project Test is
    for Main use ("test.adb"); for Object_Dir use "obj";
    package Compiler is for Switches ("Ada") use ("-gnateDMODE=""" & external ("MODE") & """"); end Compiler;
  end Test;`;
  const files = { 'test.gpr': project, 'test.out': 'fast\n' };
  const workspace = new TestWorkspace(
    exec('m', main('Put_Line ($MODE);', ['Ada.Text_IO']), 'matrix: {MODE: [fast, On]}', files),
  );
  expect(each(await workspace.run({ rewrite: true }), 'status')).toEqual({
    'm__MODE-fast': 'PASS',
    'm__MODE-On': 'FAIL',
  });
  expect(workspace.read('tests/m/test.MODE-On.out')).toBe('On\n');
  expect(each(await workspace.run(), 'status')).toEqual({ 'm__MODE-fast': 'PASS', 'm__MODE-On': 'PASS' });
});

test('what a build by hand left in the test is not used', async () => {
  const project = 'project Test is for Main use ("test.adb"); for Object_Dir use "obj"; end Test;';
  const workspace = new TestWorkspace(exec('t', main('null;'), 'runs: [{binary: obj/test}]', { 'test.gpr': project }));
  await workspace.start('gprbuild', ['-q', '-p', '-P', 'tests/t/test.gpr']);
  expect(workspace.has('tests/t/obj/test')).toBe(true);
  workspace.write({
    'tests/t/test.gpr': project.replace('test.adb', 'other.adb'),
    'tests/t/other.adb': 'procedure Other is begin null; end;',
  });
  expect((await workspace.run()).t).toMatchObject({
    status: 'FAIL',
    message: expect.stringContaining('could not be started'),
  });
});

test("two mains with their own Builder switches do not run each other's objects", async () => {
  const project = `project Test is for Main use ("lax.adb", "strict.adb"); for Object_Dir use "obj";
    package Builder is for Switches ("strict.adb") use ("-gnata"); end Builder; end Test;`;
  const workspace = new TestWorkspace({
    'tests/t/test.yaml': 'driver: exec\nruns: [{main: lax.adb}, {main: strict.adb}]',
    'tests/t/test.gpr': project,
    'tests/t/refuse.adb': 'procedure Refuse is begin pragma Assert (False); end Refuse;',
    'tests/t/lax.adb': 'with Refuse; procedure Lax is begin Refuse; end Lax;',
    'tests/t/strict.adb': 'with Refuse; procedure Strict is begin Refuse; end Strict;',
  });
  expect((await workspace.run()).t).toMatchObject({ status: 'FAIL', log: expect.stringMatching(/strict\n\s*raised/) });
});

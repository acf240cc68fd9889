import { createRequire } from 'node:module';
import Ajv from 'ajv';
import addFormats from 'ajv-formats';
import { createPatch } from 'diff';
import { main } from '../support/ada.js';
import { hasBrowser, openBrowser } from '../support/browser.js';
import { TestWorkspace } from '../support/workspace.js';

const schema = createRequire(import.meta.url)('mutation-testing-report-schema/mutation-testing-report-schema.json');
const BODY = `package body Lib is -- </script><b>
   function Twice (X : Integer) return Integer is
   begin
      return X + X;
   end Twice;
end Lib;
`;
const UNUSED = 'package Unused is\n   N : constant := 1 + 1;\nend Unused;\n';
const patch = (to) => createPatch('lib/lib.adb', BODY, BODY.replace('return X + X;', to));
const check = (name, statement, units) => ({
  [`tests/${name}/test.yaml`]: 'driver: exec',
  [`tests/${name}/test.adb`]: main(statement, units),
});

function library() {
  const files = {
    'lib/lib.gpr': 'project Lib is end Lib;',
    'lib/lib.ads': 'package Lib is function Twice (X : Integer) return Integer; end Lib;',
    'lib/lib.adb': BODY,
    'lib/unused.ads': UNUSED,
    ...check('twice', 'pragma Assert (Twice (3) = 6);', ['Lib']),
    ...check('unrelated', 'raise Program_Error;'),
  };
  return new TestWorkspace(files, { libraries: { lib: { project: 'lib/lib.gpr' } } });
}

describe('a run over patches', () => {
  const workspace = library();
  let ending;
  const mutants = () => Object.values(JSON.parse(workspace.read('out/mutation.json')).files).flatMap((f) => f.mutants);

  beforeAll(async () => {
    workspace.write({
      ...check('again', 'pragma Assert (Twice (1) = 2);', ['Lib']),
      'faults/wrong.patch': patch('return X;'),
      'faults/same.patch': patch('return 2 * X;'),
      'faults/typo.patch': patch('return Y;'),
      'faults/unused.patch': createPatch('unused.ads', UNUSED, UNUSED.replace('+', '-')),
    });
    await workspace.commit();
    ending = await workspace.command('nx-ada', ['mutate', 'faults']);
  });

  test('tells each fate apart, and stops at the first catch', () => {
    const fates = mutants().map(({ description, status, testsCompleted }) => [description, [status, testsCompleted]]);
    expect(Object.fromEntries(fates)).toEqual({
      'faults/wrong.patch': ['Killed', 1],
      'faults/same.patch': ['Survived', 2],
      'faults/typo.patch': ['CompileError', 1],
      'faults/unused.patch': ['NoCoverage', 0],
    });
    expect(ending.stdout).toMatch(/^caught +faults\/wrong.patch \((twice|again)\)$/m);
    expect(ending).toMatchObject({ exitCode: 1, stdout: expect.stringContaining('Score: 33.3%') });
  });

  test('writes nothing but a report in the standard format', async () => {
    expect(await workspace.git('status', '--short', '--ignored')).toBe('!! node_modules/\n!! out/');
    const validate = addFormats(new Ajv({ strict: false })).compile(schema);
    expect(validate(JSON.parse(workspace.read('out/mutation.json'))) || validate.errors).toBe(true);
  });

  test('says when and on which commit it was made', async () => {
    const { madeAt, commit } = JSON.parse(workspace.read('out/mutation.json'));
    expect(commit).toBe(await workspace.git('rev-parse', 'HEAD'));
    expect(workspace.read('out/mutation.html')).toContain(
      `Made at ${new Date(madeAt).toISOString()} on commit ${commit}`,
    );
  });

  test('a later run that stops early leaves no report, and a dry run leaves both', async () => {
    const later = library();
    const reports = ['out/mutation.json', 'out/mutation.html'];
    later.write(Object.fromEntries(reports.map((path) => [path, workspace.read(path)])));
    await later.command('nx-ada', ['mutate', '--dry-run']);
    expect(reports.filter((path) => later.has(path))).toEqual(reports);
    later.write({ 'workspace.json': '{' });
    expect(await later.command('nx-ada', ['mutate'])).toMatchObject({ exitCode: 2 });
    expect(reports.filter((path) => later.has(path))).toEqual([]);
  });

  (hasBrowser ? test : test.skip)('has a page that shows the source, offline', async () => {
    const browser = await openBrowser();
    try {
      const { page, problems } = await browser.open(workspace.path('out/mutation.html'));
      await page.getByRole('link', { name: 'lib.adb' }).click();
      expect(await page.locator('mte-file code').first().textContent()).toContain('</script><b>');
      expect(problems).toEqual([]);
    } finally {
      await browser.close();
    }
  });
});

test.each([
  ['mutation.json', '{ "framework": { "name": "StrykerJS" } }'],
  ['mutation.html', '<mutation-test-report-app titlePostfix="Stryker"></mutation-test-report-app>'],
])("another tool's %s is not replaced", async (name, content) => {
  const workspace = library();
  workspace.write({ [`out/${name}`]: content });
  const ending = await workspace.command('nx-ada', ['mutate']);
  expect(ending).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(`${name}, and replaces only its own`) });
  expect(workspace.read(`out/${name}`)).toBe(content);
});

test('--base keeps to changed lines, and a test that fails anyway is refused', async () => {
  const workspace = library();
  await workspace.commit();
  workspace.edit('lib/lib.adb', 'X + X', 'X * 3');
  workspace.write({ '.gitattributes': '*.adb -diff' });
  const listed = await workspace.command('nx-ada', ['mutate', 'lib', 'lib/lib.adb', '--base=HEAD', '--dry-run']);
  expect(listed.stdout).toBe('lib/lib.adb:4:16: "*" to "/"');
  const refused = await workspace.command('nx-ada', ['mutate', '--base=HEAD']);
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/fail with no mutant.*\nFAIL +twice/) });
});

test('a mutant that only draws a warning is tried', async () => {
  const workspace = library();
  workspace.write({
    'lib/lib.gpr': 'project Lib is package Compiler is for Switches ("Ada") use ("-gnatwae"); end Compiler; end Lib;',
    'idle.patch': patch('declare Idle : Integer; begin return X + X; end;'),
  });
  const { stdout } = await workspace.command('nx-ada', ['mutate', 'idle.patch']);
  expect(stdout).toMatch(/^survived +idle.patch$/m);
});

test("a program that prints gprbuild's words for a failed build has still caught the mutant", async () => {
  const workspace = library();
  workspace.write({
    'lib/lib.adb': `with Ada.Text_IO;\n${BODY}`,
    'words.patch': patch('Ada.Text_IO.Put_Line ("gprbuild: *** compilation phase failed"); return X;'),
  });
  const { stdout } = await workspace.command('nx-ada', ['mutate', 'words.patch']);
  expect(stdout).toMatch(/^caught +words.patch \(twice\)$/m);
});

test('a test that changes meanwhile ends the run', async () => {
  const workspace = library();
  const edit = `Create (F, Name => "${workspace.path('tests/twice/data')}"); Put_Line (F, "new");`;
  workspace.write({
    'tests/twice/data': 'old',
    'lib/lib.adb': `with Ada.Text_IO; use Ada.Text_IO;\n${BODY}`,
    'edit.patch': patch(`declare F : File_Type; begin ${edit} return X; end;`),
  });
  const ending = await workspace.command('nx-ada', ['mutate', 'edit.patch']);
  expect(ending).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('twice/data changed during the run') });
});

test('a mutant that never ends has timed out', async () => {
  const workspace = library();
  workspace.write({ 'hang.patch': patch('delay 600.0; return X;') });
  const { stdout } = await workspace.command('nx-ada', ['mutate', 'hang.patch', '--timeout-factor=0.2']);
  expect(stdout).toMatch(/^timed out +hang.patch \(twice\)$/m);
});

test("the example's tests catch every planted fault, and let the equivalent patch live", async () => {
  const workspace = TestWorkspace.example('faults', 'coverage_test', 'expect_test');
  const { stdout } = await workspace.command('nx-ada', ['mutate', 'tests/faults', '--skip-model']);
  expect(stdout).toMatch(/^survived +tests\/faults\/equivalent\//m);
  expect(stdout).toContain('Summary:\n  caught       13\n  survived     1\n');
});

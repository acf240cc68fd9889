import { readdirSync } from 'node:fs';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { scriptTest } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

const TESTS = ['run-many', '-t', 'test'];
const REPORTS = ['junit.xml', 'report.html', 'results.json', 'unproved.sarif'];
const reportsIn = (workspace) => REPORTS.filter((name) => workspace.has(`out/${name}`));
const breakSettings = (workspace) => workspace.write({ 'workspace.json': '{' });

const expectGroups = {
  'tests/a/test.yaml': 'driver: expect',
  'tests/a/first.adb': 'with Expect; with P; procedure First is begin Expect.That (P.Value = 1); end First;',
  'tests/b/test.yaml': 'driver: expect',
  'tests/b/second.adb': 'with Expect; procedure Second is begin Expect.That (True); end Second;',
  'lib/lib.gpr': libraryProject(),
  ...unit('lib/src', 'P', 1),
};

test.each([
  ['nx, on a refused option', (workspace) => workspace.nx([...TESTS, '--jobs=x'])],
  ['nx, on a project that it lacks', (workspace) => workspace.nx(['run', 'absent:test'])],
  ['nx, on broken settings', (workspace) => (breakSettings(workspace), workspace.nx(TESTS))],
  ['run-tests, on an unknown flag', (workspace) => workspace.command('run-tests', ['--nonsense'])],
  ['run-tests, on an empty selection', (workspace) => workspace.command('run-tests', ['absent'])],
  ['run-tests, on --durations alone', (workspace) => workspace.command('run-tests', ['--durations=times.json'])],
  ['run-tests, on broken settings', (workspace) => (breakSettings(workspace), workspace.command('run-tests'))],
  ['update-session-test', (workspace) => workspace.command('update-session-test', ['t'])],
  ['merge, with no shard', (workspace) => workspace.command('nx-ada', ['merge'])],
])('%s leaves no earlier report', async (_, stop) => {
  const workspace = new TestWorkspace(scriptTest('t', ''));
  await workspace.command('run-tests');
  expect(reportsIn(workspace)).toEqual(REPORTS);
  expect((await stop(workspace)).exitCode).not.toBe(0);
  expect(reportsIn(workspace)).toEqual([]);
});

test("another plugin's task, the help and a listing leave the reports, and --skip-passed outlasts a run that stops", async () => {
  const web = { name: 'web', targets: { test: { command: 'true' } } };
  const workspace = new TestWorkspace({
    ...scriptTest('t', ''),
    ...scriptTest('u', 'exit 1'),
    'web/project.json': JSON.stringify(web),
  });
  await workspace.command('run-tests');
  const before = workspace.read('out/report.html');
  expect((await workspace.nx(['test', 'web', '--coverage', 'v8'])).exitCode).toBe(0);
  for (const args of [['--help'], ['--list-json', 'listed.json']]) await workspace.command('run-tests', args);
  expect(workspace.read('out/report.html')).toBe(before);
  await workspace.command('run-tests', ['absent']);
  await workspace.command('run-tests', ['--skip-passed']);
  expect(each(workspace.results(), 'status')).toEqual({ u: 'FAIL' });
});

test('no report is green when Nx skips a test, as the task that it waits for has failed', async () => {
  const targets = { generate: { command: 'false' }, test: { dependsOn: ['generate'] } };
  const workspace = new TestWorkspace({
    ...scriptTest('t', ''),
    ...scriptTest('u', ''),
    'tests/t/project.json': JSON.stringify({ name: 't', targets }),
  });
  expect((await workspace.nx(TESTS)).exitCode).toBe(1);
  expect(workspace.read('out/junit.xml')).toContain('The task t:generate failed');
  expect((await workspace.nx(['test', 't'])).exitCode).toBe(1);
  expect(reportsIn(workspace)).toEqual([]);
});

test("another plugin's task may remove the reports' folder, and finds none of its secrets on disk", async () => {
  const command = 'cat .nx/ada/runs/*/run.json > seen && rm -r out && true';
  const web = { name: 'web', targets: { build: { command } } };
  const workspace = new TestWorkspace({ ...scriptTest('t', ''), 'web/project.json': JSON.stringify(web) });
  await workspace.command('run-tests');
  workspace.env.DB_PASS = 'hush-variable';
  expect(await workspace.nx(['build', 'web', '--otp=hush-flag'])).toMatchObject({ exitCode: 0 });
  expect(workspace.read('seen')).toContain('DB_PASS');
  expect(workspace.read('seen')).not.toContain('hush');
});

test('every report says when and on which commit it was made', async () => {
  const workspace = new TestWorkspace(scriptTest('t', ''));
  await workspace.commit();
  const commit = await workspace.git('rev-parse', 'HEAD');
  await workspace.command('run-tests', ['--xunit-output', 'out/x.xml']);
  const { madeAt } = JSON.parse(workspace.read('out/results.json'));
  expect(Math.abs(Date.now() - Date.parse(madeAt))).toBeLessThan(180_000);
  const lacking = [...REPORTS, 'x.xml', 'new/_index.json'].filter(
    (name) => ![commit, madeAt.slice(0, 19)].every((part) => workspace.read(`out/${name}`).includes(part)),
  );
  expect(lacking).toEqual([]);
});

test("files in out/ that are somebody else's are never replaced", async () => {
  const theirs = { 'out/junit.xml': '<testsuites name="jest tests"/>', 'out/results.json': '{"version": 1}' };
  const workspace = new TestWorkspace({ ...scriptTest('t', ''), ...theirs });
  for (const ended of [await workspace.command('run-tests'), await workspace.nx(TESTS)])
    expect(ended).toMatchObject({
      failed: true,
      all: expect.stringContaining('did not write results.json, junit.xml'),
    });
  expect(Object.keys(theirs).map((path) => workspace.read(path))).toEqual(Object.values(theirs));
});

test.each(['--rewrite false', '--rewrite=false'])('run-tests %s leaves the baseline alone', async (line) => {
  const workspace = new TestWorkspace({ ...scriptTest('false', 'echo wrong'), 'tests/false/test.out': 'right\n' });
  expect((await workspace.command('run-tests', line.split(' '))).exitCode).toBe(1);
  expect(workspace.read('tests/false/test.out')).toBe('right\n');
});

test('a name that is in no main fails every ending, but no shard that merely lacks it', async () => {
  const workspace = new TestWorkspace(expectGroups, WITH_LIBRARY);
  const merged = async (...flags) => {
    for (const shard of ['1/2', '2/2'])
      expect(await workspace.command('run-tests', [`--shard=${shard}`, ...flags])).toMatchObject({ exitCode: 0 });
    return workspace.command('nx-ada', ['merge']);
  };
  const refusal = { exitCode: 1, all: expect.stringContaining('--test=frist names no main') };
  expect(await merged('--test=first')).toMatchObject({ exitCode: 0 });
  expect(await merged('--test=second', '--test=frist')).toMatchObject(refusal);
  expect(await workspace.nx([...TESTS, '--test=first', '--test=second'])).toMatchObject({ exitCode: 0 });
  expect(await workspace.nx(['coverage-report', '--backend=gcov', '--test=first', '--test=frist'])).toMatchObject(
    refusal,
  );
});

test('a coverage run that makes no report leaves no earlier one', async () => {
  const files = { 'lib/lib.gpr': libraryProject(), ...unit('lib/src', 'P', 1), ...checks('t', 'P.Value = 1', ['P']) };
  const workspace = new TestWorkspace(files, WITH_LIBRARY);
  expect(await workspace.nx(['coverage-report', '--backend=gcov'])).toMatchObject({ exitCode: 0 });
  workspace.write({ 'coverage.manifest': 'gone' });
  expect(await workspace.nx(['coverage-report', '--backend=gcov'])).toMatchObject({ exitCode: 1 });
  expect([readdirSync(workspace.path('sparklib-report')), reportsIn(workspace)]).toEqual([['.nx-ada'], []]);
});

test.each([
  ['nothing that needs it', {}, false],
  ['a dependsOn for another target', { targetDefaults: { prove: { dependsOn: ['^build'] } } }, false],
  ['a dependsOn', { targetDefaults: { 'te*': { dependsOn: ['^build'] } } }, true],
  ['a cache that only Nx speaks to', { s3: { bucket: 'none' } }, true],
])('with %s in nx.json, run-tests starts Nx only if it must', async (_, settings, startsNx) => {
  const nxJson = { plugins: ['nx-ada'], analytics: false, ...settings };
  const workspace = new TestWorkspace({ ...scriptTest('t', ''), 'nx.json': JSON.stringify(nxJson) });
  expect(await workspace.command('run-tests')).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/PASS +t$/m),
  });
  expect(workspace.has('.nx/ada/keys')).toBe(startsNx);
});

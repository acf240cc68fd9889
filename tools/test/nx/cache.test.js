import {
  appendFileSync,
  chmodSync,
  cpSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { checks, libraryProject, unit } from '../support/ada.js';
import { copyOfPlugin, tempFolder, writeFiles } from '../support/folders.js';
import { scriptTest, wrapped } from '../support/stand-ins.js';
import { gate, untilExists } from '../support/waiting.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const ALL = ['run-many', '-t', 'test', 'prove'];
const MODEL = 'module M use int.Int goal g: forall x. x + 1 > x end\n';

describe('one changed input at a time', () => {
  let workspace, outside, plugin;
  const append = (path) => () => appendFileSync(workspace.path(path), '\n');
  const everything = ['controlled', 'far', 'model', 'near', 'replayed', 'shared'];

  beforeAll(async () => {
    outside = tempFolder({ 'far.gpr': 'project Far is end Far;', ...unit('.', 'Distant', 1) });
    const libraries = { lib: { project: 'lib/lib.gpr' }, far: { project: join(outside, 'far.gpr') } };
    workspace = new TestWorkspace(
      {
        '.gitignore': 'node_modules\n.nx\nout\n*.secret\n',
        'lib/lib.gpr': libraryProject(),
        ...unit('lib/src', 'Used', 1),
        ...unit('lib/src', 'Unused', 1),
        ...checks('near', 'Used.Value > 0', ['Used']),
        'tests/near/data.secret': '',
        ...checks('far', 'Distant.Value > 0', ['Distant']),
        ...checks('controlled', 'True'),
        'tests/controlled/test.opt': 'slow DEAD too slow\n',
        'common/test.adb': 'procedure Test is begin null; end Test;',
        'tests/shared/test.yaml': 'driver: exec\nsources: ../../common',
        'elsewhere/model.mlw': MODEL,
        'tests/model/test.yaml': 'driver: why3',
        'tests/model/test.out': '',
        'tests/replayed/test.yaml': 'driver: why3\nreplay: session',
        'tests/replayed/model.mlw': MODEL,
      },
      { libraries },
    );
    symlinkSync('../../elsewhere/model.mlw', workspace.path('tests/model/model.mlw'));
    plugin = copyOfPlugin();
    workspace.usePlugin(plugin);
    expect((await workspace.nx(['run', 'replayed:update-session'])).exitCode).toBe(0);
    await workspace.nx(ALL);
    expect(ranAfresh(workspace.results())).toEqual(everything);
  });

  test('a copy of the workspace at another path sees hits', async () => {
    const copy = join(workspace.base, 'another path');
    cpSync(workspace.root, copy, { recursive: true, verbatimSymlinks: true });
    for (const made of ['.nx/cache/terminalOutputs/nx-ada', '.nx/ada', 'out'])
      rmSync(join(copy, made), { recursive: true });
    await workspace.nx(ALL, { cwd: copy });
    expect(JSON.parse(readFileSync(join(copy, 'out/results.json'), 'utf8')).tests.map(({ cached }) => cached)).toEqual(
      everything.map(() => true),
    );
  });

  function keepingTimeStamp(path, before, after) {
    const { atime, mtime } = statSync(workspace.path(path));
    workspace.edit(path, before, after);
    utimesSync(workspace.path(path), atime, mtime);
  }

  test.each([
    ['nothing', () => undefined, []],
    ['a test source', append('tests/near/test.adb'), ['near']],
    ['a file of sources', append('common/test.adb'), ['shared']],
    ['a baseline', append('tests/model/test.out'), ['model']],
    ['a session', append('tests/replayed/proof/sessions/model/why3session.xml'), ['replayed']],
    ['a library unit', append('lib/src/used.adb'), ['near']],
    ['a unit that no test reaches', append('lib/src/unused.adb'), []],
    ['a library outside the workspace', () => writeFiles(outside, unit('.', 'Distant', 2)), ['far']],
    ['an ignored file', append('tests/near/data.secret'), ['near']],
    ['the mode of a file', () => chmodSync(workspace.path('tests/near/data.secret'), 0o755), ['near']],
    ['the target of a link', append('elsewhere/model.mlw'), ['model']],
    ['an edit with the old time stamp', () => keepingTimeStamp('lib/src/used.adb', '(1)', '(2)'), ['near']],
    ['a prover', () => workspace.addTools({ z3: wrapped('z3') }), ['model', 'replayed']],
    ['a tool', () => workspace.addTools({ gprbuild: wrapped('gprbuild') }), ['controlled', 'far', 'near', 'shared']],
    ['a discriminant', () => (workspace.env.NX_ADA_DISC = 'slow,large'), ['controlled']],
    ['our own code', () => appendFileSync(join(plugin, 'dist/bundle/executor.js'), '\n'), everything],
  ])('%s', async (_, change, expected) => {
    change();
    // Without our own store, each hit is Nx's.
    rmSync(workspace.path('.nx/cache/terminalOutputs/nx-ada/results'), { recursive: true });
    const { exitCode } = await workspace.nx(ALL);
    expect([exitCode, ranAfresh(workspace.results())]).toEqual([0, expected]);
  });
});

test('an edit in mid-run, or while the test is queued, leaves nothing wrong in the cache', async () => {
  const workspace = new TestWorkspace();
  const bad = {
    ...scriptTest('first', `${gate(workspace.base)}; exit $(cat status)`),
    'tests/first/status': '1',
    ...scriptTest('queued', 'exit 1'),
  };
  workspace.write(bad);
  const nx = workspace.nx(ALL, { env: { NX_ADA_JOBS: '1' } });
  await untilExists(join(workspace.base, 'started'));
  workspace.write({ 'tests/first/status': '0', ...scriptTest('queued', 'exit 0') });
  writeFileSync(join(workspace.base, 'go'), '');
  await nx;
  const changed = { status: 'ERROR', message: expect.stringContaining('changed during the run') };
  expect(workspace.results()).toMatchObject({ first: changed, queued: changed });
  workspace.write(bad);
  await workspace.nx(ALL);
  expect(each(workspace.results(), 'status')).toEqual({ first: 'FAIL', queued: 'FAIL' });
});

test('an expected failure is cached, but not when it is a timeout', async () => {
  const opt = 'ALL XFAIL known';
  const workspace = new TestWorkspace({
    ...scriptTest('fails', 'exit 1'),
    ...scriptTest('hangs', 'sleep 300', 'timeout: 1'),
    'tests/fails/test.opt': opt,
    'tests/hangs/test.opt': opt,
  });
  await workspace.nx(ALL);
  expect((await workspace.nx(ALL)).exitCode).toBe(0);
  expect(workspace.results()).toMatchObject({
    fails: { status: 'XFAIL', message: 'non-zero status code (known)', cached: true },
    hangs: { status: 'XFAIL', cached: false },
  });
});

test('a hit that targetDefaults made stale is not believed', async () => {
  const nxJson = {
    plugins: ['nx-ada'],
    analytics: false,
    targetDefaults: { test: { inputs: ['{workspaceRoot}/package.json'] } },
  };
  const workspace = new TestWorkspace({ 'nx.json': JSON.stringify(nxJson), ...scriptTest('t', 'exit 0') });
  await workspace.nx(ALL);
  workspace.write(scriptTest('t', 'exit 1'));
  expect((await workspace.nx(ALL)).exitCode).toBe(1);
  expect(workspace.results().t).toMatchObject({ status: 'FAIL', cached: false });
  workspace.write(scriptTest('t', 'exit 0 # again'));
  expect((await workspace.nx(ALL)).exitCode).toBe(0);
  expect(workspace.results().t).toMatchObject({ status: 'PASS', cached: false });
});

test('with the usual targetDefaults, affected still picks a test for a file that is in no project', async () => {
  const nxJson = {
    plugins: ['nx-ada'],
    analytics: false,
    namedInputs: { default: ['{projectRoot}/**/*'], production: ['default'] },
    targetDefaults: { test: { inputs: ['default', '^production'] } },
  };
  const workspace = new TestWorkspace({
    'nx.json': JSON.stringify(nxJson),
    'tests/t/test.yaml': 'driver: exec\nsources: ../../common',
    'common/test.adb': 'procedure Test is begin null; end Test;',
  });
  await workspace.commit();
  workspace.edit('common/test.adb', 'null', 'raise Program_Error');
  expect((await workspace.nx(['affected', '-t', 'test', '--base=main'])).exitCode).toBe(1);
  expect(workspace.results().t.status).toBe('FAIL');
});

test("a target's own .env file gives one verdict, batched or not", async () => {
  const files = { ...scriptTest('t', 'test "$MODE" = root'), '.env': 'MODE=root', '.env.test': 'MODE=target' };
  const workspace = new TestWorkspace(files, { libraries: {}, env: ['MODE'] });
  for (const more of [[], ['--batch=false']]) {
    await workspace.nx([...ALL, '--skip-nx-cache', ...more]);
    expect(workspace.results().t.status).toBe('PASS');
  }
});

test('two runs at once, under other conditions, each get their own results', async () => {
  const workspace = new TestWorkspace({ ...scriptTest('t', 'exit 0'), 'tests/t/test.opt': 'off DEAD\n' });
  const run = async (disc) => {
    await workspace.nx([...ALL, `--disc=${disc}`, `--output-dir=out/${disc}`]);
    return workspace.results(`out/${disc}/results.json`).t.status;
  };
  for (let round = 0; round < 2; round++) expect(await Promise.all([run('on'), run('off')])).toEqual(['PASS', 'SKIP']);
});

test.each([
  ['a batch', (workspace) => workspace.nx(ALL)],
  ['a process of its own', (workspace) => workspace.nx([...ALL, '--batch=false'])],
  ['run-tests, which hands it to Nx', (workspace) => workspace.command('run-tests')],
])('in %s, a test is judged on the inputs that the tasks before it generate', async (_, run) => {
  const generate = { command: 'cp wanted tests/t/status' };
  const workspace = new TestWorkspace({
    ...scriptTest('t', 'exit $(cat status)'),
    'tests/t/project.json': JSON.stringify({ name: 't', targets: { generate, test: { dependsOn: ['generate'] } } }),
  });
  const after = async (wanted) => {
    workspace.write({ wanted });
    const { exitCode } = await run(workspace);
    return [exitCode, workspace.results().t.status, workspace.results().t.cached];
  };
  expect(await after('0')).toEqual([0, 'PASS', false]);
  expect(await after('0')).toEqual([0, 'PASS', true]);
  expect(await after('1')).toEqual([1, 'FAIL', false]);
});

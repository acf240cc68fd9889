import { appendFileSync, chmodSync, rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { ChangedPaths, declaredPatterns, matcherOf } from '#src/affected/path-patterns.js';
import { affectedSince } from '#src/nx/affected-projects.js';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { gpr, libraryGpr } from '../support/projects.js';
import { each, TestWorkspace } from '../support/workspace.js';

async function selected(workspace) {
  const run = await workspace.open();
  const { affected } = await affectedSince(run, run.entries, 'main');
  return affected.map(({ test }) => test.name).sort();
}

/** Makes the table of changes, each with the tests that it selects, into tests on one workspace. */
function selects(create, rows) {
  let workspace;
  beforeAll(async () => {
    workspace = await create();
    await workspace.commit();
  });
  test.each(rows)('%s', async (_, change, names) => {
    const touch = (path) => appendFileSync(workspace.path(path), '\n');
    const remove = (path) => rmSync(workspace.path(path), { recursive: true });
    await change({ workspace, touch, remove });
    const found = await selected(workspace);
    await workspace.git('reset', '-q', '--hard');
    await workspace.git('clean', '-qfd');
    expect(found).toEqual(names.split(' ').filter(Boolean).sort());
  });
}

describe('what is known of a file decides whom it selects', () => {
  const PROGRAMS = 'a b plain';
  const ALL = `${PROGRAMS} declared proof lib`;
  const create = async () => {
    const workspace = new TestWorkspace(
      {
        'lib/lib.gpr': libraryGpr('Lib', 'for Source_Dirs use ("src/**", "config", "spare", "linked");'),
        'lib/spare/.gitkeep': '',
        'lib/config/limits.ads': 'package Limits is end Limits;',
        'real/far.ads': 'package Far is end Far;',
        ...unit('lib/src', 'A', 'Deep.Value', ['Deep', 'Limits']),
        ...unit('lib/src/deep', 'Deep', 1),
        ...unit('lib/src', 'B', 1, ['Far']),
        'lib/src/port.ads': 'package Port is X : Integer\n with Export; end Port;',
        'lib/src/s-memory.adb': '',
        ...checks('a', 'True', ['A']),
        ...checks('b', 'True', ['B']),
        ...checks('plain', 'True'),
        ...checks('declared', 'True', [], 'inputs: [../../vectors/*.txt, ../../README.md, ../b/cases]'),
        'tests/proof/test.yaml': 'driver: why3',
        'tests/proof/m.mlw': '',
        'tests/b/cases/one': '',
        ...Object.fromEntries(
          'README.md NEWS.md .env bin/gcov web/app.js vectors/v.txt tests/common/x.csv shared.cfg'
            .split(' ')
            .map((path) => [path, '']),
        ),
      },
      { ...WITH_LIBRARY, unread: ['web'], inputs: ['shared.cfg'] },
    );
    symlinkSync('../real', workspace.path('lib/linked'));
    workspace.env.PATH += `:${workspace.path('bin')}`;
    await workspace.commit();
    appendFileSync(workspace.path('.gitignore'), 'config/\n');
    return workspace;
  };
  selects(create, [
    ['no change', () => {}, ''],
    ['one body', ({ touch }) => touch('lib/src/b.adb'), 'b lib'],
    ['a tracked source that is also ignored', ({ touch }) => touch('lib/config/limits.ads'), 'a lib'],
    ['a deleted folder of sources', ({ remove }) => remove('lib/src/deep'), 'a lib'],
    ['a new body behind a link', ({ touch }) => touch('real/far.adb'), 'b lib'],
    ['a source folder that goes with its last file', ({ remove }) => remove('lib/spare'), 'a b lib plain'],
    [
      'an export that is taken away',
      ({ workspace }) => workspace.edit('lib/src/port.ads', 'with Export', ''),
      'a b lib',
    ],
    ['a deleted part of the run-time library', ({ remove }) => remove('lib/src/s-memory.adb'), 'a b lib'],
    ['the mode of a file of one test', ({ workspace }) => chmodSync(workspace.path('tests/a/test.adb'), 0o755), 'a'],
    ['a deleted test', ({ remove }) => remove('tests/a'), ''],
    ['an unknown file', ({ touch }) => touch('vectors/new.bin'), PROGRAMS],
    ['an unknown file among the tests', ({ remove }) => remove('tests/common'), PROGRAMS],
    ['a declared input', ({ touch }) => touch('vectors/v.txt'), `${PROGRAMS} declared`],
    ['a declared folder of another test', ({ touch }) => touch('tests/b/cases/two'), 'b declared'],
    ['unread files', ({ touch }) => ['web/app.js', 'NEWS.md'].forEach(touch), ''],
    ['an unread file that one test declares', ({ touch }) => touch('README.md'), 'declared'],
    ['an input of the workspace', ({ touch }) => touch('shared.cfg'), ALL],
    ['.env', ({ touch }) => touch('.env'), ALL],
    ['a program on PATH', ({ touch }) => touch('bin/gcov'), ALL],
  ]);
});

describe('a launcher and a submodule', () => {
  const create = async () => {
    const origin = new TestWorkspace({ 'base.gpr': gpr('Base'), ...unit('.', 'Base', 1) });
    await origin.commit();
    const workspace = new TestWorkspace(
      {
        'setup.sh': '. ./more.sh; export GPR_PROJECT_PATH=$PWD/deps/base:$PWD/deps/near; exec "$@"',
        'more.sh': '',
        'deps/near/near.gpr': gpr('Near'),
        ...unit('deps/near', 'Near', 1),
        'lib/lib.gpr': `with "base", "near";${libraryProject()}`,
        ...unit('lib/src', 'A', 1, ['Base', 'Near']),
        ...checks('a', 'True', ['A'], 'inputs: []'),
        ...checks('plain', 'True', [], 'inputs: []'),
      },
      { ...WITH_LIBRARY, launcher: ['sh', 'setup.sh'], inputs: ['more.sh'] },
    );
    await workspace.commit();
    await workspace.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', origin.root, 'deps/base');
    await workspace.git('config', 'submodule.deps/base.ignore', 'all');
    return workspace;
  };
  selects(create, [
    ["a source on the launcher's project path", ({ touch }) => touch('deps/near/near.adb'), 'a lib'],
    ['the launcher itself', ({ touch }) => touch('setup.sh'), 'a lib plain'],
    [
      'a submodule that git is set to pass over',
      ({ workspace }) => workspace.git('-C', 'deps/base', 'commit', '-q', '--allow-empty', '-m', 'moved'),
      'a lib',
    ],
  ]);
});

test('a library beside the workspace, in the same repository, is followed', async () => {
  const workspace = new TestWorkspace(
    { '../lib/lib.gpr': libraryProject(), ...unit('../lib/src', 'A', 1), ...checks('a', 'True', ['A']) },
    { libraries: { lib: { project: '../lib/lib.gpr' } } },
  );
  await workspace.git('init', '-q', '-b', 'main', '..');
  await workspace.git('add', '.', '../lib');
  await workspace.git('commit', '-q', '-m', 'state');
  workspace.write({ '../.git/info/exclude': '/*\n!/lib\n!/workspace\n', ...unit('../lib/src', 'A', 2) });
  expect(await selected(workspace)).toEqual(['a', 'lib']);
});

test('nx affected also runs what Nx cannot see, but not what its flags leave out', async () => {
  const workspace = new TestWorkspace(
    {
      'nx.json': JSON.stringify({ plugins: ['nx-ada'], targetDefaults: { test: { inputs: ['{projectRoot}/*'] } } }),
      'lib/lib.gpr': libraryProject(),
      ...unit('lib/src', 'A', 1),
      ...checks('a', 'A.Value = 1', ['A']),
      ...checks('slow/a', 'A.Value = 1', ['A']),
      ...checks('plain', 'True'),
    },
    WITH_LIBRARY,
  );
  await workspace.commit();
  appendFileSync(workspace.path('.gitignore'), 'src/\n');
  await workspace.commit();
  workspace.edit('lib/src/a.adb', '(1)', '(2)');
  const { exitCode, all } = await workspace.nx([
    '--base=main',
    'affected',
    '-t',
    'prove',
    'test',
    '--exclude',
    'tag:group:slow',
  ]);
  expect([exitCode, all]).toEqual([1, expect.stringContaining('run-tests --affected')]);
  expect(each(workspace.results(), 'status')).toEqual({ a: 'FAIL' });
});

test('nx affected fails if it would leave out a task that waits for an affected test', async () => {
  const workspace = new TestWorkspace({
    'tests/a/test.yaml': 'driver: script\noutput: ignore\ncommand: [sh, check.sh]',
    'tests/a/check.sh': '',
    'app/project.json': JSON.stringify({
      name: 'app',
      targets: { ship: { command: 'echo shipped', dependsOn: [{ projects: ['a'], target: 'test' }] } },
    }),
  });
  await workspace.commit();
  workspace.write({ 'vectors/a.txt': '' });
  const unseen = await workspace.nx(['affected', '-t', 'ship']);
  expect([unseen.exitCode, unseen.all]).toEqual([1, expect.stringContaining('"run-tests --affected", and then')]);
  workspace.write({ 'app/new.txt': '' });
  const seen = await workspace.nx(['affected', '-t', 'ship']);
  expect([seen.exitCode, each(workspace.results(), 'status')]).toEqual([0, { a: 'PASS' }]);
});

test('a declared path matches itself and all under it, and a change to a folder around it touches it', () => {
  const names = fc.array(fc.stringMatching(/^[a-c+($ .]{0,3}[a-c]$/), { minLength: 1, maxLength: 4 });
  const property = fc.property(names, names, fc.nat(), (parts, below, at) => {
    const starred = parts.with(at % parts.length, '*');
    const [path, patterns] = [`/nowhere/${parts.join('/')}`, declaredPatterns('/nowhere', [starred.join('/')])];
    const around = `/nowhere/${parts.slice(0, at % parts.length).join('/')}`.replace(/\/$/, '');
    for (const changed of [path, `${path}/${below.join('/')}`]) expect(matcherOf(patterns)(changed)).toBe(true);
    for (const changed of [path, around]) expect(new ChangedPaths([changed]).touch(patterns)).toBe(true);
    expect(new ChangedPaths([`/elsewhere${path}`]).touch(patterns)).toBe(false);
  });
  fc.assert(property, { seed: 16, numRuns: 200 });
});

describe('a deletion selects the proofs that it breaks, but no test whose own settings were broken before', () => {
  const create = () =>
    new TestWorkspace(
      {
        'lib/lib.gpr': libraryProject('package Prove is for Proof_Switches ("b.adb") use ("--level=2"); end Prove;'),
        ...unit('lib/src', 'A', 1),
        ...unit('lib/src', 'B', 1),
        'tests/client/test.yaml': 'driver: proof',
        'tests/client/c.ads': 'with A; package C with SPARK_Mode is end C;',
        'tests/split/test.yaml': 'driver: proof\nlibrary: lib\nsplit: units',
        'tests/broken/test.yaml': 'driver: [',
      },
      WITH_LIBRARY,
    );
  selects(create, [
    ['the project', ({ remove }) => remove('lib/lib.gpr'), 'client lib split'],
    ['a file that has switches', ({ remove }) => remove('lib/src/b.adb'), 'client lib split'],
  ]);
});

test('a test that reads a file which would not select it is an ERROR, until it has the line that it is given', async () => {
  const reader = (name, command, more = '') => ({
    [`tests/${name}/test.yaml`]: `driver: script\noutput: ignore\ncommand: [sh, check.sh]\n${more}`,
    [`tests/${name}/check.sh`]: `cd "$TOP" && ${command}`,
  });
  const workspace = new TestWorkspace(
    {
      '.gitignore': 'node_modules\n.nx\nout\nbuilt.txt\ncache/\n',
      ...Object.fromEntries(['vectors/a.txt', 'vectors/b.bin', 'built.txt', 'NEWS.md'].map((path) => [path, 'x'])),
      ...reader('open', 'cat vectors/*'),
      ...reader('ignored', 'cat built.txt && ! test -e cache && rm "$(mktemp -p .)"', 'inputs: []'),
      ...reader('seeker', '! test -e local.cfg && test -s NEWS.md', 'inputs: []'),
      ...reader('narrow', 'cat vectors/*', 'inputs: [../../vectors/*.txt]'),
      ...reader('neighbour', 'cat tests/open/check.sh NEWS.md'),
    },
    { libraries: {}, env: ['TOP'] },
  );
  workspace.env.TOP = workspace.root;
  await workspace.commit();
  const results = await workspace.run();
  expect(each(results, 'status')).toEqual({
    open: 'PASS',
    ignored: 'PASS',
    narrow: 'ERROR',
    neighbour: 'ERROR',
    seeker: 'ERROR',
  });
  expect(results.seeker.message).toMatch('inputs: ["../../NEWS.md", "../../local.cfg"]');
  expect(results.narrow.message).toMatch('narrow/test.yaml: inputs: ["../../vectors/*.txt", "../../vectors/b.bin"]');
  for (const name of ['narrow', 'neighbour', 'seeker']) {
    const path = `tests/${name}/test.yaml`;
    workspace.write({ [path]: workspace.read(path).replace(/(inputs.*)?$/, /inputs: .*/.exec(results[name].message)) });
  }
  expect(new Set(Object.values(each(await workspace.run(), 'status')))).toEqual(new Set(['PASS']));
  workspace.write({ 'workspace.json': JSON.stringify({ libraries: {}, env: ['TOP'], unread: ['vectors'] }) });
  expect((await workspace.run()).open.status).toBe('ERROR');
});

import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { checks, libraryProject, unit, WITH_LIBRARY } from '../support/ada.js';
import { scriptTest } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

test('each test is a project, with its tags and its edges', async () => {
  const workspace = TestWorkspace.example('coverage_test/stack', 'coverage_proof/stack', 'coverage_test/arith_sweep');
  const { graph } = JSON.parse((await workspace.nx(['graph', '--file=stdout'])).stdout);
  expect(graph.nodes.coverage_test__arith_sweep.data.tags).toEqual(
    expect.arrayContaining(['driver:exec', 'group:coverage_test', 'large']),
  );
  expect(Object.keys(graph.nodes.coverage_proof__stack.data.targets)).toEqual(['prove']);
  expect(graph.dependencies.coverage_proof__stack.map(({ target }) => target).sort()).toEqual([
    'coverage_test__stack',
    'sparklib',
  ]);
  expect(JSON.stringify(graph)).not.toContain(workspace.base);
});

test('broken, linked, ignored and oddly named tests all get a result, and the summary gives the reasons for skips', async () => {
  const odd = "it's é [1], $HOME {a}";
  const workspace = new TestWorkspace(
    {
      '.gitignore': 'node_modules\n.nx\nout\nignored\n',
      'tests/broken/test.yaml': 'driver: [',
      ...checks(odd, 'True'),
      ...scriptTest('ignored/t', ''),
      ...scriptTest('../elsewhere/t', ''),
      ...scriptTest('big', '', 'large: true'),
      ...scriptTest('named', ''),
      'tests/named/project.json': JSON.stringify({ name: 'renamed', targets: { test: { executor: 'nx-ada:exec' } } }),
    },
    { libraries: {} },
    'a wörk $pace [x]',
  );
  symlinkSync('../elsewhere', workspace.path('tests/linked'));
  const { exitCode, all } = await workspace.nx(['run-many', '-t', 'test', 'prove']);
  expect(each(workspace.results(), 'status')).toEqual({
    broken: 'ERROR',
    [odd]: 'PASS',
    ignored__t: 'PASS',
    linked__t: 'PASS',
    big: 'SKIP',
    named: 'PASS',
  });
  expect([exitCode, all]).toEqual([
    1,
    expect.stringMatching(/Summary:\n {2}PASS +4\n {2}SKIP +1\n {2}ERROR +1\nSkipped 1 test: large test/),
  ]);
  await workspace.nx(['run-many', '-t', 'test', '-p', 'big', '--disc=large']);
  expect(each(workspace.results(), 'status')).toEqual({ big: 'PASS' });
  expect((await workspace.command('run-tests', [`tests/${odd}`])).exitCode).toBe(0);
});

test('a run that checks nothing for want of a tool fails, and so does one that lacks a required tool', async () => {
  const workspace = new TestWorkspace({
    ...scriptTest('t', ''),
    ...scriptTest('needy', ''),
    'tests/needy/test.opt': 'colibri REQUIRED',
  });
  expect(await workspace.nx(['run', 'needy:test'])).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('Nothing was checked'),
  });
  expect((await workspace.command('run-tests')).exitCode).toBe(0);
  workspace.write({ 'workspace.json': JSON.stringify({ libraries: {}, require: ['colibri'] }) });
  expect(await workspace.nx(['run', 't:test'])).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('workspace.json requires it'),
  });
  expect((await workspace.run()).needy.status).toBe('ERROR');
});

describe('nx affected', () => {
  let workspace;

  beforeAll(async () => {
    workspace = new TestWorkspace(
      {
        'lib/lib.gpr': libraryProject(
          'package Compiler is for Local_Configuration_Pragmas use "lib.adc"; end Compiler;',
        ),
        'lib/lib.adc': '',
        'vectors.txt': '',
        ...unit('lib/src', 'A', 'B.Value', ['B']),
        ...unit('lib/src', 'B', 1),
        ...unit('lib/src', 'Unused', 1),
        'lib/src/c.ads': 'package C is end C;',
        ...checks('a', 'True', ['A']),
        ...checks('b', 'True', ['B']),
        ...checks('c', 'True', ['C']),
        ...checks('reader', 'True', [], 'data: [../../vectors.txt]'),
        'tests/borrower/test.yaml': 'driver: exec\nsources: ../c',
      },
      WITH_LIBRARY,
    );
    await workspace.commit();
  });

  test.each([
    ['an edited body', () => workspace.edit('lib/src/b.adb', '(1)', '(2)'), ['a:test', 'b:test', 'lib:build']],
    ['a unit that no test reaches', () => workspace.edit('lib/src/unused.adb', '(1)', '(2)'), ['lib:build']],
    ['an added body', () => workspace.write({ 'lib/src/c.adb': '' }), ['borrower:test', 'c:test', 'lib:build']],
    [
      'a deleted unit',
      () => ['a.ads', 'a.adb'].forEach((file) => rmSync(workspace.path('lib/src', file))),
      ['a:test', 'lib:build'],
    ],
    ['shared sources', () => workspace.write({ 'tests/c/more.ads': '' }), ['borrower:test', 'c:test']],
    [
      'deleted data and pragmas',
      () => ['vectors.txt', 'lib/lib.adc'].forEach((file) => rmSync(workspace.path(file))),
      ['a:test', 'b:test', 'borrower:test', 'c:test', 'lib:build', 'reader:test'],
    ],
    ['a deleted test', () => rmSync(workspace.path('tests/b'), { recursive: true }), []],
  ])('selects for %s', async (_, change, tasks) => {
    change();
    const { stdout } = await workspace.nx(['affected', '-t', 'test', 'build', '--base=main', '--graph=stdout']);
    await workspace.git('checkout', '-q', '.');
    await workspace.git('clean', '-qfd');
    expect(Object.keys(JSON.parse(stdout).tasks.tasks).sort()).toEqual(tasks);
  });
});

test('under the daemon, edits and the summary are seen, and a test that it missed stops the run', async () => {
  const workspace = new TestWorkspace({
    ...scriptTest('t', ''),
    '.gitignore': 'node_modules\n.nx\nout\nignored\n*.log\n',
  });
  Object.assign(workspace.env, {
    NX_DAEMON: 'true',
    NX_ISOLATE_PLUGINS: 'true',
    NX_SOCKET_DIR: join(workspace.base, 's'),
  });
  const run = async () => {
    const { exitCode } = await workspace.start('sh', [
      '-c',
      '"$0" node_modules/nx/dist/bin/nx.js run-many -t test >> ../run.log 2>&1',
      process.execPath,
    ]);
    const log = workspace.read('../run.log');
    rmSync(join(workspace.base, 'run.log'));
    return [exitCode, log];
  };
  try {
    expect(await run()).toEqual([0, expect.stringMatching(/Summary:\n {2}PASS +1/)]);
    workspace.write(scriptTest('t', 'exit 1'));
    expect(await run()).toEqual([1, expect.stringMatching(/Summary:\n {2}FAIL +1/)]);
    workspace.write(scriptTest('t', ''));
    await run();
    workspace.write(scriptTest('ignored', 'exit 1'));
    expect(await run()).toEqual([1, expect.stringContaining('ignored')]);
  } finally {
    await workspace.nx(['daemon', '--stop']);
  }
});

test('a mistyped tests root fails, and a run with no task leaves no old results standing', async () => {
  const workspace = new TestWorkspace(scriptTest('t', ''), { tests: 'tsets', libraries: {} });
  expect(await workspace.nx(['run-many', '-t', 'test'])).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('there is no folder'),
  });
  workspace.write({ 'workspace.json': '{}', 'out/results.json': '{"version": 1, "tests":[{"name":"old"}]}' });
  await workspace.nx(['run-many', '-t', 'prove']);
  expect(workspace.results()).toEqual({});
});

test('a condition among the options of a target is refused, and is taken from .env', async () => {
  const workspace = new TestWorkspace(scriptTest('t', 'exit 1', 'large: true'));
  const plain = workspace.read('nx.json');
  const targetDefaults = { test: { configurations: { nightly: { disc: 'large' } } } };
  workspace.write({ 'nx.json': JSON.stringify({ ...JSON.parse(plain), targetDefaults }) });
  expect(await workspace.nx(['run', 't:test:nightly'])).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('set NX_ADA_DISC'),
  });
  workspace.write({ 'nx.json': plain, '.env': 'NX_ADA_DISC=large\n' });
  await workspace.nx(['run', 't:test']);
  expect(workspace.results().t.status).toBe('FAIL');
});

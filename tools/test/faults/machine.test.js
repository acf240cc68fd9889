import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { filesUnder } from '#src/files/walk.js';
import { checks, libraryProject, main, unit, WITH_LIBRARY } from '../support/ada.js';
import { testWithTool } from '../support/conditions.js';
import { repository, writeFiles } from '../support/folders.js';
import { gpr } from '../support/projects.js';
import { scriptTest } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const RUN_TESTS = join(repository, 'dist/bundle/run-tests.js');
const works = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;
const small = () =>
  new TestWorkspace(
    { 'lib/lib.gpr': libraryProject(), ...unit('lib/src', 'A', 1), ...checks('t', 'A.Value = 1', ['A']) },
    WITH_LIBRARY,
  );

// A small disk takes a mount, in a namespace of the test's own.
(works('unshare', '-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt') ? test : test.skip)(
  'on a full disk, lost output is not a pass and a rewrite keeps the old baseline',
  async () => {
    const workspace = new TestWorkspace();
    const disk = join(workspace.base, 'disk');
    mkdirSync(disk);
    const fill = (folder) => `cat /dev/zero > '${folder}/filler' 2>/dev/null`;
    const onSmallDisk = (script) =>
      workspace.start('unshare', [
        '-rm',
        'sh',
        '-c',
        `mount -t tmpfs -o size=2m none '${disk}' && ${script}`,
        process.execPath,
        RUN_TESTS,
      ]);

    workspace.write(scriptTest('loses', `${fill(disk)}; echo wrong 2>/dev/null; exit 0`));
    await onSmallDisk(`"$0" "$1" -t '${disk}'`);
    expect(workspace.results().loses).toMatchObject({
      status: 'ERROR',
      message: expect.stringContaining('disk filled up'),
    });

    workspace.write({ ...scriptTest('../t', 'echo new'), 't/test.out': 'old\n' });
    symlinkSync(join(disk, 't'), workspace.path('tests/rewritten'));
    const { stdout } = await onSmallDisk(
      `cp -R t '${disk}'; ${fill(disk)}; "$0" "$1" rewritten --rewrite; ls -A '${disk}/t'; cat '${disk}/t/test.out'`,
    );
    expect(workspace.results().rewritten).toMatchObject({
      status: 'ERROR',
      message: expect.stringContaining('no space left'),
    });
    expect(stdout).toBe('none.gpr\nrun.sh\ntest.out\ntest.yaml\nold');
  },
);

test('a user who is not root can test a read-only checkout, with the cache', async () => {
  const workspace = small();
  const asUser = process.getuid() === 0 ? ['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'] : ['env'];
  const output = join(workspace.base, 'out');
  chmodSync(workspace.base, 0o1777);
  delete workspace.env.NX_CACHE_DIRECTORY;
  await workspace.start('find', ['.', '!', '-type', 'l', '-exec', 'chmod', 'a-w', '{}', '+']);
  // The repository itself may lie where that user cannot read.
  await workspace.start('cp', ['-al', repository, join(workspace.base, 'plugin')]).then(async ({ exitCode }) => {
    if (exitCode !== 0) await workspace.start('cp', ['-a', `${repository}/.`, join(workspace.base, 'plugin')]);
  });
  await workspace.start('chmod', ['u+w', 'node_modules']);
  for (const [name, target] of [
    ['nx-ada', 'plugin'],
    ['nx', 'plugin/node_modules/nx'],
  ]) {
    rmSync(workspace.path('node_modules', name));
    symlinkSync(join(workspace.base, target), workspace.path('node_modules', name));
  }
  const [program, ...args] = [
    ...asUser,
    process.execPath,
    'node_modules/nx-ada/dist/bundle/run-tests.js',
    '-o',
    output,
  ];
  const env = { HOME: workspace.base, NODE_V8_COVERAGE: '', PATH: '/usr/local/bin:/usr/bin:/bin' };
  for (const cached of [false, true]) {
    expect((await workspace.start(program, args, { env })).stderr).toMatch(/PASS +1$/);
    expect(workspace.results('../out/results.json').t).toMatchObject({ status: 'PASS', cached });
  }
  await workspace.start('chmod', ['-R', 'u+w', '.']);
});

test('damaged caches and state cost time, never a verdict', async () => {
  const workspace = small();
  await workspace.command('run-tests');
  const ours = ['.nx/ada', '.nx/cache'].flatMap((folder) =>
    filesUnder(workspace.path(folder)).map((path) => workspace.path(folder, path)),
  );
  for (const path of ours.filter((each) => !/\.gitignore$|\.db/.test(each))) writeFileSync(path, '{"status":"FAIL"');
  await workspace.command('run-tests');
  expect(workspace.results().t.status).not.toBe('FAIL');
  expect((await workspace.command('run-tests')).exitCode).toBe(0);
  expect(workspace.results().t.status).toBe('PASS');
});

test('Latin-1 sources, CRLF checkouts, link loops and odd paths give the plain result', async () => {
  const crlf = (files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text.replaceAll('\n', '\r\n')]));
  const workspace = new TestWorkspace(
    {
      ...crlf({
        'lib/lib.gpr': libraryProject(),
        ...unit('lib/src', 'A', 1),
        ...checks('é $x [1]', 'A.Value = 1', ['A']),
        'tests/é $x [1]/test.opt': 'NT DEAD\n',
      }),
      'tests/latin/test.yaml': 'driver: exec',
      'tests/latin/test.adb': Buffer.from(
        `-- caf\xe9\n${main("pragma Assert (Character'Pos ('\xe9') = 233 * Value);", ['A'])}`,
        'latin1',
      ),
    },
    WITH_LIBRARY,
    'a wörk $pace [x]',
  );
  symlinkSync('.', workspace.path('tests/latin/self'));
  symlinkSync('loop', workspace.path('tests/latin/loop'));
  expect(Object.values(each(await workspace.run({ cores: 1 }), 'status'))).toEqual(['PASS', 'PASS']);
  expect(ranAfresh(await workspace.run())).toEqual([]);
});

test('a file of the test is found however its path is spelt', async () => {
  const workspace = new TestWorkspace({
    ...scriptTest('t', 'cat', 'stdin: ./in//text\nexpected: in/../in/text'),
    'tests/t/in/text': 'same\n',
  });
  expect((await workspace.run()).t).toMatchObject({ status: 'PASS' });
});

test("no path in a test's files makes us write outside our own folders", async () => {
  const workspace = new TestWorkspace();
  const victim = join(workspace.base, 'victim');
  const project = (folder) =>
    `project Test is for Main use ("test.adb"); for Object_Dir use "${folder}"; for Exec_Dir use "obj"; end Test;`;
  const climb = '../'.repeat(20) + victim.slice(1);
  const theirs = { 'm.adb': 'procedure M is begin null; end;', 'p.gpr': gpr('P', 'for Main use ("m.adb");') };
  writeFiles(victim, theirs);
  workspace.write({
    ...checks('expected', 'True', [], 'expected: ../../../victim/out'),
    ...checks('binary', 'True', [], `runs: [{project: test.gpr, binary: ${victim}/test}]`),
    ...checks('relative', 'True', [], 'assertions: false'),
    'tests/relative/test.gpr': project('../../../victim'),
    ...checks('absolute', 'True', [], 'assertions: false'),
    'tests/absolute/test.gpr': project(victim),
    ...checks('project', 'True', [], `project: ${victim}/p.gpr`),
    ...checks('read', 'True', [], `sources: ${victim}\ndata: [${victim}]`),
    ...checks('scenario', 'True', [], `main: test.adb\nassertions: false\nscenario: {TO: ${climb}}`),
    'tests/scenario/test.gpr': gpr('Test', 'for Main use ("test.adb"); for Object_Dir use external ("TO");'),
    ...checks('program', 'True', [], `main: test.adb\nassertions: false\nscenario: {TO: ${climb}/p.gpr}`),
    'tests/program/test.gpr': gpr(
      'Test',
      'for Main use ("test.adb"); package Builder is for Executable ("test.adb") use external ("TO"); end Builder;',
    ),
  });
  expect(each(await workspace.run({ rewrite: true }), 'status')).toEqual({
    expected: 'ERROR',
    binary: 'ERROR',
    relative: 'PASS',
    absolute: 'PASS',
    project: 'PASS',
    read: 'PASS',
    scenario: expect.stringMatching(/PASS|ERROR/),
    program: 'ERROR',
  });
  const left = readdirSync(victim).map((name) => [name, workspace.read(`../victim/${name}`)]);
  expect([Object.fromEntries(left), workspace.has('tests/absolute/obj')]).toEqual([theirs, false]);
});

testWithTool('gnatprove')('a proof works in a folder whose name has a space', async () => {
  const workspace = new TestWorkspace({
    'tests/p/test.yaml': 'driver: proof',
    'tests/p/p.ads':
      "package P with SPARK_Mode is function F (X : Natural) return Integer is (X - 1) with Post => F'Result < X; end P;",
    'a b/.keep': '',
  });
  expect((await workspace.run({ workRoot: workspace.path('a b') })).p).toMatchObject({ status: 'PASS' });
});

test('a daemon that started under other variables, or was killed, gives no stale result', async () => {
  const workspace = new TestWorkspace(scriptTest('t', '[ "$MODE" = good ]'), { libraries: {}, env: ['MODE'] });
  Object.assign(workspace.env, { NX_DAEMON: 'true', NX_SOCKET_DIR: join(workspace.base, 's') });
  const statusWith = async (MODE) => {
    await workspace.nx(['run', 't:test'], { env: { MODE } });
    return workspace.results().t.status;
  };
  try {
    expect([await statusWith('good'), await statusWith('bad')]).toEqual(['PASS', 'FAIL']);
    process.kill(JSON.parse(workspace.read('.nx/workspace-data/d/server-process.json')).processId, 'SIGKILL');
    expect(await statusWith('good')).toBe('PASS');
  } finally {
    await workspace.nx(['daemon', '--stop']);
  }
});

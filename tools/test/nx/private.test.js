// One test for each thing that nx/private/ takes for granted about Nx. An upgrade of Nx that breaks one shows here.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { nxScriptFor } from '#src/nx/private/modules.js';
import { defaultsFor } from '#src/nx/private/settings.js';
import { tempFolder } from '../support/folders.js';
import { nginx, startCacheServer } from '../support/nginx.js';
import { scriptTest } from '../support/stand-ins.js';
import { ranAfresh, TestWorkspace } from '../support/workspace.js';

const ALL = ['run-many', '-t', 'test'];

/** A plugin of its own, which notes what a hook and a task of Nx see. */
function probed(files = {}) {
  return new TestWorkspace({
    'nx.json': JSON.stringify({ plugins: ['./probe.cjs'], analytics: false }),
    'probe.cjs': `const { writeFileSync } = require('node:fs');
      exports.preTasksExecution = (_, { workspaceRoot }) => {
        const { NX_DAEMON, NX_PLUGIN_WORKER } = globalThis;
        writeFileSync(workspaceRoot + '/../hook.json', JSON.stringify({ NX_DAEMON, NX_PLUGIN_WORKER, ppid: process.ppid, pid: process.pid }));
      };`,
    'p/project.json': JSON.stringify({
      name: 'p',
      targets: { test: { command: 'echo $NX_INVOCATION_ANCESTOR_PIDS > ../ancestors' } },
    }),
    ...files,
  });
}

describe('modules', () => {
  test("the workspace's own nx is a script for Node", async () => {
    const workspace = new TestWorkspace();
    const { stdout } = await workspace.start(process.execPath, [nxScriptFor(workspace.root), '--version']);
    expect(stdout).toMatch(/Local: v\d+/);
  });

  test.each([undefined, 'kept'])("the store is in Nx's cache folder (%s), and nx reset empties it", async (folder) => {
    const nxJson = { plugins: ['nx-ada'], analytics: false, cacheDirectory: folder };
    const workspace = new TestWorkspace({ ...scriptTest('t', ''), 'nx.json': JSON.stringify(nxJson) });
    delete workspace.env.NX_CACHE_DIRECTORY;
    // A reset also clears what Nx keeps for the whole machine.
    Object.assign(workspace.env, {
      HOME: tempFolder(),
      NX_NATIVE_FILE_CACHE_DIRECTORY: join(workspace.base, 'native'),
    });
    await workspace.command('run-tests');
    expect(workspace.has(`${folder ?? '.nx/cache'}/terminalOutputs/nx-ada/results`)).toBe(true);
    expect((await workspace.nx(['reset'])).exitCode).toBe(0);
    await workspace.command('run-tests');
    expect(ranAfresh(workspace.results())).toEqual(['t']);
  });

  test('our commands read the .env files that nx reads, in its order', async () => {
    const files = { '.env': 'A=env\nB=env', '.env.local': 'B=local' };
    const workspace = new TestWorkspace(
      { ...files, ...scriptTest('t', 'test "$A $B" = "env local"') },
      { libraries: {}, env: ['A', 'B'] },
    );
    expect((await workspace.command('run-tests')).exitCode).toBe(0);
    expect((await workspace.nx(ALL)).exitCode).toBe(0);
    expect(ranAfresh(workspace.results())).toEqual([]);
  });
});

test('key files: Nx hashes an ignored file that a hook has just written', async () => {
  const workspace = new TestWorkspace(scriptTest('t', ''), { libraries: {}, env: ['MODE'] });
  const isHit = async (MODE) =>
    (await workspace.nx(ALL, { env: { MODE } })).all.includes('read the output from the cache');
  expect([await isHit('a'), await isHit('a'), await isHit('b')]).toEqual([false, true, false]);
});

describe('processes', () => {
  test.each(['false', 'true'])('with NX_ISOLATE_PLUGINS=%s, a hook and a task can find nx', async (isolate) => {
    const workspace = probed();
    const nx = workspace.nx(ALL, { env: { NX_ISOLATE_PLUGINS: isolate } });
    await nx;
    const { NX_PLUGIN_WORKER, NX_DAEMON, pid, ppid } = JSON.parse(workspace.read('../hook.json'));
    expect([NX_PLUGIN_WORKER === true, NX_DAEMON === true]).toEqual([isolate === 'true', false]);
    expect(NX_PLUGIN_WORKER ? ppid : pid).toBe(nx.pid);
    expect(workspace.read('../ancestors').trim().split(',').at(-1)).toBe(String(nx.pid));
  });

  test('a hook knows when it runs in the daemon', async () => {
    const workspace = probed();
    Object.assign(workspace.env, { NX_DAEMON: 'true', NX_SOCKET_DIR: join(workspace.base, 's') });
    await workspace.nx(ALL);
    await workspace.nx(['daemon', '--stop']);
    expect(JSON.parse(workspace.read('../hook.json')).NX_DAEMON).toBe(true);
  });
});

describe('settings', () => {
  test.each([
    ['test', true],
    ['te*', true],
    ['nx-ada:suite', true],
    ['lint', false],
  ])('the targetDefaults of %s reach our target: %s', async (key, reaches) => {
    const settings = { plugins: ['nx-ada'], analytics: false, targetDefaults: { [key]: { dependsOn: ['first'] } } };
    const workspace = new TestWorkspace({ ...scriptTest('t', ''), 'nx.json': JSON.stringify(settings) });
    const { targets } = JSON.parse((await workspace.nx(['show', 'project', 't', '--json'])).stdout);
    expect([targets.test.dependsOn?.includes('first') ?? false, defaultsFor('test', settings).length > 0]).toEqual([
      reaches,
      reaches,
    ]);
  });

  (nginx ? test : test.skip)('Nx does not upload a result that says it came from the local cache', async () => {
    const server = await startCacheServer();
    const workspace = new TestWorkspace({
      ...scriptTest('hangs', 'sleep 300', 'timeout: 1'),
      'tests/hangs/test.opt': 'ALL XFAIL known',
    });
    const env = { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: server.url, NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: 'writer' };
    const { exitCode } = await workspace.nx(ALL, { env: { ...env, NO_PROXY: '127.0.0.1' } });
    await server.stop();
    expect([exitCode, existsSync(server.entries)]).toEqual([0, false]);
  });
});

test('affected: we take the same files as changed as Nx does', async () => {
  const workspace = TestWorkspace.example('coverage_test/stack');
  await workspace.commit();
  await workspace.command('nx-ada', ['sparklib-tree', '--copy', '../installed']);
  workspace.write({ 'libs/sample/src/spark-bounded_stacks.adb': 'broken' });
  const env = { SPARKLIB_PROJECT_PATH: join(workspace.base, 'installed') };
  const affected = (...flags) => workspace.nx(['affected', '-t', 'test', ...flags], { env });
  expect(await affected()).toMatchObject({ exitCode: 1, all: expect.stringContaining('Add --sparklib-source') });
  expect(await affected('--base=main', '--head=HEAD')).toMatchObject({
    exitCode: 0,
    all: expect.stringContaining('No tasks'),
  });
  await affected('--sparklib-source');
  expect(workspace.results().coverage_test__stack.status).toBe('FAIL');
});

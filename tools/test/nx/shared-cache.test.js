import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { main } from '../support/ada.js';
import { tempFolder } from '../support/folders.js';
import { nginx, startCacheServer } from '../support/nginx.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const FILES = {
  'lib/lib.gpr': 'project Lib is end Lib;',
  'lib/limits.ads': 'package Limits is Top : Integer := 9; end Limits;',
  'tests/program/test.yaml': 'driver: exec',
  'tests/program/test.adb': main('pragma Assert (Top = 9);', ['Limits']),
  'tests/model/test.yaml': 'driver: why3',
  'tests/model/model.mlw': 'module M use int.Int goal g: forall x: int. x + 1 > x end\n',
};
const ALL_PASS = { lib: 'PASS', model: 'PASS', program: 'PASS' };

/** The same sources at another path, with a new home folder and empty caches. */
function clone(name, env) {
  const workspace = new TestWorkspace(FILES, { libraries: { lib: { project: 'lib/lib.gpr' } } }, name);
  Object.assign(workspace.env, { HOME: tempFolder(), NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1' }, env);
  return workspace;
}

const COMMANDS = {
  nx: (workspace) => workspace.nx(['run-many', '-t', 'test', 'prove', 'build']),
  'run-tests': (workspace) => workspace.command('run-tests', ['--with-libraries']),
};

async function runAll(workspace, command = 'nx') {
  expect(await COMMANDS[command](workspace)).toMatchObject({ exitCode: 0 });
  expect(each(workspace.results(), 'status')).toEqual(ALL_PASS);
  return ranAfresh(workspace.results());
}

describe('caches that other machines share', () => {
  const store = join(tempFolder(), 'store');
  let server;
  const withToken = (token) =>
    server && { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: server.url, NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN: token };
  const testWithServer = nginx ? test : test.skip;

  beforeAll(async () => {
    server = nginx && (await startCacheServer());
    expect(await runAll(clone('first', { NX_ADA_CACHE_DIR: store, ...withToken('writer') }))).toHaveLength(3);
  });
  afterAll(() => server?.stop());

  test('the saved folder alone spares a clone all work of the tools', async () => {
    const workspace = clone('deeper/elsewhere', { NX_ADA_CACHE_DIR: 'restored' });
    cpSync(store, workspace.path('restored'), { recursive: true });
    expect(await runAll(workspace)).toEqual([]);
  });

  testWithServer.each(Object.keys(COMMANDS))(
    'through %s, a second clone gets every result of nx from nginx, and with its read token stores nothing',
    async (command) => {
      const stored = readdirSync(server.entries);
      const workspace = clone('second/clone', withToken('reader'));
      expect(await runAll(workspace, command)).toEqual([]);
      expect(workspace.read('out/junit.xml')).toContain('tests="3"');
      workspace.write({ 'tests/program/test.adb': main('null;') });
      expect(await runAll(workspace, command)).toEqual(['program']);
      expect(readdirSync(server.entries)).toEqual(stored);
    },
  );

  testWithServer('nx gets every result of run-tests, and library objects travel too', async () => {
    const changed = { 'lib/limits.ads': 'package Limits is Top : Integer := 3 * 3; end Limits;' };
    const [first, second] = ['one', 'two'].map((name) => clone(name, withToken('writer')));
    for (const workspace of [first, second]) workspace.write(changed);
    expect(await runAll(first, 'run-tests')).toEqual(['lib', 'program']);
    expect(await runAll(second)).toEqual([]);
    second.write({ 'tests/program/test.adb': main('pragma Assert (Top > 1);', ['Limits']) });
    await second.command('run-tests', ['program']);
    const objects = (workspace) => readdirSync(workspace.path('.nx/cache/terminalOutputs/nx-ada/objects'));
    // The test's own object is not shared.
    const [fetched, ...others] = objects(second).filter((key) => objects(first).includes(key));
    expect([fetched, others]).toEqual([expect.any(String), []]);
    const entryIn = (workspace) => readFileSync(workspace.path('.nx/cache/terminalOutputs/nx-ada/objects', fetched));
    // An object that was compiled again would hold its own working directory.
    expect(entryIn(second)).toEqual(entryIn(first));
  });

  testWithServer(
    'run-tests stops at a token that the server does not know, unless told to skip the server',
    async () => {
      const workspace = clone('stranger', withToken('other'));
      expect(await COMMANDS['run-tests'](workspace)).toMatchObject({
        exitCode: 1,
        all: expect.stringContaining('not know the token'),
      });
      expect(await workspace.command('run-tests', ['model', '--skip-remote-cache'])).toMatchObject({ exitCode: 0 });
    },
  );

  testWithServer('nginx wants a token, and never replaces or deletes an entry', async () => {
    const [hash] = readdirSync(server.entries);
    const before = readFileSync(join(server.entries, hash));
    const statusOf = async (method, token, path) => {
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(server.url + path, { method, headers, body: method === 'PUT' ? 'x' : undefined });
      await response.arrayBuffer();
      return response.status;
    };
    expect(await statusOf('GET', 'other', `/v1/cache/${hash}`)).toBe(401);
    expect(await statusOf('PUT', 'reader', '/v1/cache/1')).toBe(403);
    expect(await statusOf('PUT', 'reader', '/put/v1/cache/1')).toBe(404);
    expect(await statusOf('PUT', 'writer', `/v1/cache/${hash}`)).toBe(409);
    expect(await statusOf('DELETE', 'writer', `/v1/cache/${hash}`)).toBe(405);
    expect(readFileSync(join(server.entries, hash))).toEqual(before);
    expect(existsSync(join(server.entries, '1'))).toBe(false);
  });

  testWithServer('with the server down, tests still run', async () => {
    await server.stop();
    const workspace = clone('third', withToken('writer'));
    expect(await workspace.nx(['test', 'program'])).toMatchObject({ exitCode: 0 });
    expect(workspace.results().program).toMatchObject({ status: 'PASS', cached: false });
    expect(await workspace.command('run-tests', ['model'])).toMatchObject({
      exitCode: 0,
      stderr: expect.stringMatching(/^WARNING {2}The cache server cannot be reached/m),
    });
  });
});

import { rmSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { parse } from 'yaml';
import { gpr, libraryGpr, program, valuePackage } from '../support/projects.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';
import { uniqueNames } from '#src/adopt/unique-names.js';

const LIBRARY = { 'l.gpr': libraryGpr('L'), 'src/p.ads': valuePackage('P', '7') };

/** A checkout that has never seen Node. */
function checkout(files) {
  const workspace = new TestWorkspace({}, null);
  for (const file of ['nx.json', 'package.json', '.gitignore']) rmSync(workspace.path(file));
  workspace.write(files);
  return workspace;
}

async function init(workspace) {
  const { exitCode, all } = await workspace.command('nx-ada', ['init']);
  expect({ exitCode, all }).toMatchObject({ exitCode: 0 });
  return all;
}

const jsonOf = (workspace, path) => JSON.parse(workspace.read(path));
const client = (mains, imports, more = '') => gpr('Prj', `for Main use (${mains}); ${more}`, imports);

test("another runner's tests run with their arguments, data and baselines, and stay as they are", async () => {
  const cat =
    'declare F : File_Type; begin Open (F, In_File, Ada.Command_Line.Argument (1)); Put_Line (Get_Line (F)); end;';
  const workspace = checkout({
    ...LIBRARY,
    'tests/cat/prj.gpr': client('"test.adb"', ['l']),
    'tests/cat/test.adb': program('Test', cat, ['Ada.Command_Line']),
    'tests/cat/test.yaml': 'driver: theirs\nargs_matrix: [[in/a], [in/b]]',
    'tests/cat/test.out': '[in/a]\r\nA\r\n[in/b]\r\nB\r\n',
    'tests/cat/in/a': 'A\n',
    'tests/cat/in/b': 'B\n',
    'tests/wrong/prj.gpr': client('"test.adb"', ['l']),
    'tests/wrong/test.adb': program('Test', "Put_Line (P.Value'Image);", ['P']),
    'tests/wrong/test.yaml': '{ not yaml',
    'tests/wrong/test.out': ' 8\n',
  });
  await workspace.commit();
  await init(workspace);
  expect(await workspace.git('diff', '--name-only')).toBe('');
  expect(jsonOf(workspace, 'workspace.json')).toMatchObject({
    tests: 'nx-tests',
    libraries: { l: { project: 'l.gpr' } },
  });
  expect(jsonOf(workspace, 'nx.json')).toMatchObject({
    plugins: ['nx-ada'],
    useDaemonProcess: false,
    neverConnectToCloud: true,
  });
  expect(workspace.read('.env')).toContain('NX_ISOLATE_PLUGINS=false');
  const [, schema] = /\$schema=(.*)/.exec(workspace.read('nx-tests/run/cat/test.yaml'));
  expect(
    [`nx-tests/run/cat/${schema}`, jsonOf(workspace, 'workspace.json').$schema].map((path) => workspace.has(path)),
  ).toEqual([true, true]);
  expect(each(await workspace.run(), 'status')).toEqual({ run__cat: 'PASS', run__wrong: 'FAIL' });

  rmSync(workspace.path('nx-tests/run/wrong'), { recursive: true });
  await workspace.commit();
  expect(await init(workspace)).toContain('nothing is changed');
  expect(await workspace.git('status', '--short')).toBe('');
});

test('a program with no baseline fails until its output is accepted, and is then cached', async () => {
  const workspace = checkout({
    ...LIBRARY,
    'examples.gpr': client('"show.adb"', ['l'], 'for Source_Dirs use ("src/tests"); for Object_Dir use "obj";'),
    'src/tests/show.adb': program('Show', "Put_Line (P.Value'Image);", ['P']),
  });
  await init(workspace);
  expect((await workspace.run()).run__show.status).toBe('FAIL');
  await workspace.command('nx-ada', ['accept']);
  expect(each(await workspace.run(), 'status')).toEqual({ run__show: 'PASS' });
  expect(ranAfresh(await workspace.run())).toEqual([]);
});

test('it tells libraries, programs, benchmarks and what cannot be built here apart', async () => {
  const workspace = checkout({
    ...LIBRARY,
    '.gitignore': 'generated/',
    'alire.toml': '',
    'src/q.ads': valuePackage('Q', '1', [], 'with SPARK_Mode'),
    'installed.gpr': libraryGpr('Installed', 'for Externally_Built use "true";'),
    'generated/l.gpr': libraryGpr('L'),
    'vendor/dep/.git': '',
    'vendor/dep/dep.gpr': gpr('Dep', 'for Main use ("demo.adb");'),
    'board/board.gpr': client('"blink.adb"', [], 'for Target use "arm-eabi";'),
    'board/lost.gpr': client('"lost.adb"', ['../../drivers/d.gpr']),
    'tests/all.gpr': client('"testall.adb"', ['../l.gpr', 'dep', 'aunit', 'config/all_config.gpr']),
    'tests/speed.gpr': client('"scalarspeed.adb"', ['../l.gpr']),
    'tests/testall.adb': program('Testall', 'null;'),
    'tests/scalarspeed.adb': program('Scalarspeed', 'null;'),
    'tests/expected_results': 'fine\n',
  });
  workspace.addTools({ alr: '#!/bin/sh\n', gnatprove: '#!/bin/sh\n' });
  const said = await init(workspace);
  expect(said).toContain('Left out board/board.gpr: it is built for arm-eabi.');
  expect(said).toContain('Left out board/lost.gpr: it imports ../../drivers/d.gpr, which is missing.');
  expect(jsonOf(workspace, 'workspace.json')).toEqual({
    $schema: expect.any(String),
    tests: 'nx-tests',
    libraries: { l: { project: 'l.gpr' }, dep: { project: 'vendor/dep/dep.gpr' } },
    require: ['gprbuild', 'alr', 'gnatprove'],
  });
  expect(said.match(/(?<=CREATE nx-tests\/).*/g).sort()).toEqual([
    'proof/l/test.opt',
    'proof/l/test.yaml',
    'run/scalarspeed/test.yaml',
    'run/testall/test.out',
    'run/testall/test.yaml',
  ]);
  expect(parse(workspace.read('nx-tests/run/scalarspeed/test.yaml')).large).toBe(true);
  expect(workspace.read('.gitignore')).toMatch(/^generated\/\n\/node_modules\n/);
});

test("a user's .env is kept, and counts for our own commands as it does for nx", async () => {
  const workspace = checkout({
    '.env': 'NX_ADA_DISC=large\n',
    'p.gpr': client('"bench.adb"'),
    'bench.adb': program('Bench', 'null;'),
  });
  await init(workspace);
  expect(workspace.read('.env')).toBe('NX_ADA_DISC=large\n');
  expect((await workspace.command('nx-ada', ['doctor'])).stdout).toContain('1 can run');
});

test('a project that a link also leads to is found once', async () => {
  const workspace = checkout({ 'v2/prj.gpr': client('"test.adb"'), 'v2/test.adb': program('Test', 'null;') });
  symlinkSync('v2', workspace.path('current'));
  symlinkSync('../..', workspace.path('v2/above'));
  expect((await init(workspace)).match(/runs test.adb of [^;]*/g)).toEqual(['runs test.adb of v2/prj.gpr']);
});

test('where nothing is installed, it declares the packages', async () => {
  const workspace = checkout(LIBRARY);
  rmSync(workspace.path('node_modules'), { recursive: true });
  expect(await init(workspace)).toContain('npm install');
  expect(Object.keys(jsonOf(workspace, 'package.json').devDependencies)).toEqual(['nx', 'nx-ada']);
});

test('under Nx it keeps the comments and plugins of nx.json, and tests that are ours already', async () => {
  const nxJson = '{\r\n\t// Ours.\r\n\t"analytics": false,\r\n\t"plugins": []\r\n}\r\n';
  const workspace = new TestWorkspace({ ...LIBRARY, 'nx.json': nxJson, 'tests/t/test.yaml': 'driver: exec' }, null);
  expect(await workspace.nx(['g', 'nx-ada:init'])).toMatchObject({ exitCode: 0 });
  expect(workspace.read('nx.json')).toBe(nxJson.replace('[]', '[\r\n\t\t"nx-ada"\r\n\t]'));
  expect(jsonOf(workspace, 'workspace.json').tests).toBe('tests');
});

test('a SPARKlib checkout gets the preset', async () => {
  const workspace = checkout({ 'sparklib_internal.gpr': '', 'src/spark.ads': '' });
  await init(workspace);
  expect(jsonOf(workspace, 'workspace.json').libraries).toEqual({ sparklib: { preset: 'sparklib', source: '.' } });
});

test('a damaged file stops it before anything is written', async () => {
  const workspace = checkout({ ...LIBRARY, 'package.json': '{\n"name": }' });
  expect(await workspace.command('nx-ada', ['init'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('package.json:2'),
  });
  expect(workspace.has('nx.json')).toBe(false);
});

test('generated names are distinct, and each is one plain folder', () => {
  const candidates = fc.array(fc.oneof(fc.constantFrom('a', 'A', 'a-1', '..', '', '.'), fc.string()), {
    minLength: 1,
    maxLength: 3,
  });
  fc.assert(
    fc.property(fc.array(candidates), (items) => {
      const names = [...uniqueNames(items, (item) => item).values()];
      expect(new Set(names).size).toBe(items.length);
      for (const name of names) expect(name).toMatch(/^\w[\w.-]*$/);
    }),
    { seed: 1 },
  );
});

import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { crateGpr, manifest, pin, useAlire } from '../support/alire.js';
import { which } from '../support/conditions.js';
import { repository, writeFiles } from '../support/folders.js';
import { program } from '../support/projects.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const SIZE = '[configuration.variables]\nSize = { type = "Integer", default = 1 }';
const LIBRARY = {
  'alire.toml': manifest('lib', SIZE),
  'lib.gpr': crateGpr('lib'),
  'src/p.ads': 'with Lib_Config;\npackage P is\n   Size : constant Integer := Lib_Config.Size;\nend P;\n',
};
const CONFIG = { tests: 't', libraries: { lib: { project: 'lib.gpr' } } };
const showSize = (name) => program(name, "Put_Line (P.Size'Image);", ['P']);

/** A crate that prints the library's size, and a test that expects `size`. */
const client = (name, size, more = '') => ({
  [`${name}/alire.toml`]: manifest(name, pin('lib', '..') + more),
  [`${name}/${name}.gpr`]: crateGpr(name, 'for Main use ("show.adb");'),
  [`${name}/src/show.adb`]: showSize('Show'),
  [`t/${name}/test.yaml`]: `driver: exec\nproject: ../../${name}/${name}.gpr`,
  [`t/${name}/test.out`]: ` ${size}\n`,
});

function crates(files, config = CONFIG) {
  const workspace = new TestWorkspace({ ...LIBRARY, ...files }, config);
  return { workspace, wasAsked: useAlire(workspace) };
}

const keys = async (workspace) =>
  Object.fromEntries(Object.values((await workspace.plan()).tickets).map(({ test }) => [test.name, test.key]));

test('each test gets the configuration of its own crate, and the checkout stays as it was', async () => {
  const { workspace, wasAsked } = crates({
    ...client('small', 1),
    ...client('large', 9, '[configuration.values]\nlib.Size = 9'),
    ...client('broken', 1, '[configuration.values]\nlib.Nothing = 9'),
    't/own/test.yaml': 'driver: exec',
    't/own/test.adb': showSize('Test'),
    't/own/test.out': ' 1\n',
    'config/lib_config.ads': 'package Lib_Config is Size : constant := 5; end;',
  });
  await workspace.commit();
  const results = await workspace.run();
  expect(each(results, 'status')).toEqual({ small: 'PASS', large: 'PASS', own: 'PASS', broken: 'ERROR' });
  expect(results.broken.message).toMatch(/Alire could not set up the crate in .*broken.*nothing/is);
  expect(await workspace.git('status', '--short')).toBe('');

  rmSync(workspace.path('t/broken'), { recursive: true });
  wasAsked();
  workspace.env.PATH += ':/added/by/npx';
  expect([ranAfresh(await workspace.run()), wasAsked()]).toEqual([[], false]);

  await workspace.commit();
  workspace.edit('large/alire.toml', 'Size = 9', 'Size = 8');
  await workspace.command('run-tests', ['--affected', '--base=main']);
  expect(each(workspace.results(), 'status')).toEqual({ large: 'FAIL' });
});

test("the lock file and the profile of the user's last build count", async () => {
  const { workspace, wasAsked } = crates({});
  const alr = async (...args) => expect(await workspace.start('alr', ['-n', ...args])).toMatchObject({ exitCode: 0 });
  const fresh = await keys(workspace);
  await alr('build', '--validation');
  expect(await keys(workspace)).not.toEqual(fresh);
  await alr('build');
  expect(await keys(workspace)).toEqual(fresh);

  wasAsked();
  workspace.write({ 'alire/alire.lock': `${workspace.read('alire/alire.lock')}\n# Changed.\n` });
  expect([await keys(workspace), wasAsked()]).toEqual([fresh, true]);
});

test('a test may use two crates that know nothing of each other, with their dependencies from an index', async () => {
  const { workspace } = crates(
    {
      'other/alire.toml': `\uFEFF${manifest('other', '[[depends-on]]\ndep = "^1"').replaceAll('\n', '\r\n')}`,
      'other/other.gpr': crateGpr('other'),
      'other/src/q.ads': 'with D;\npackage Q is\n   N : constant := D.N;\nend Q;\n',
      't/both/test.yaml': 'driver: exec',
      't/both/test.adb': program('Test', 'pragma Assert (P.Size + Q.N = 5);', ['P', 'Q']),
    },
    { tests: 't', libraries: { ...CONFIG.libraries, other: { project: 'other/other.gpr' } } },
  );
  writeFiles(workspace.base, {
    'index/de/dep/dep-1.0.0.toml': manifest('dep', `[origin]\nurl = "file:${workspace.base}/dep"`),
    'dep/dep.gpr': crateGpr('dep'),
    'dep/src/d.ads': 'package D is\n   N : constant := 4;\nend D;\n',
  });
  expect((await workspace.run()).both).toMatchObject({ status: 'PASS' });

  // What Alire fetched is gone, as after cleaning or on a machine that restored only some caches.
  const { site } = await workspace.open().then((run) => run.planner.plan(run.entries[0]));
  const fetched = site.tools.env.GPR_PROJECT_PATH.split(':').find((folder) => folder.includes('dep_1'));
  rmSync(fetched, { recursive: true });
  expect((await workspace.run()).both).toMatchObject({ status: 'PASS' });
});

test("a crate's pre-build action runs again when a file of the crate changes, and its post-build action never", async () => {
  const action = (type, script) => `[[actions]]\ntype = "${type}"\ncommand = ["sh", "-c", "${script}"]\n`;
  const { workspace, wasAsked } = crates({
    'alire.toml': manifest('lib', action('pre-build', 'cp p.txt src/p.ads') + action('post-build', 'false')),
    'p.txt': 'package P is Size : constant := 3; end;',
    't/own/test.yaml': 'driver: exec',
    't/own/test.adb': program('Test', 'pragma Assert (P.Size = 3);', ['P']),
  });
  expect((await workspace.run()).own).toMatchObject({ status: 'PASS' });
  wasAsked();
  expect([ranAfresh(await workspace.run()), wasAsked()]).toEqual([[], false]);
  workspace.edit('p.txt', '3', '4');
  expect((await workspace.run()).own.status).toBe('FAIL');
});

test('a dependency that Alire cannot get is an ERROR of the tests that need it, and doctor names it', async () => {
  const { workspace } = crates({
    ...client('needy', 1, '[[depends-on]]\nnowhere = "*"'),
    ...client('modest', 1, '[[depends-on]]\nnowhere = "*"'),
    'needy/src/show.adb': program('Show', 'null;', ['Nowhere']),
  });
  expect(await workspace.run()).toMatchObject({
    needy: { status: 'ERROR', message: expect.stringContaining('Alire could not get nowhere') },
    modest: { status: 'PASS' },
  });
  expect((await workspace.command('nx-ada', ['doctor'])).stdout).toMatch(/absent +needy +Alire could not get nowhere/);
});

test("a crate's variables and externals reach its tests, also in a run that Alire itself started", async () => {
  const sets = '[environment]\nPLACE.set = "${CRATE_ROOT}/x"\nWORD.set = "on"\n[gpr-set-externals]\nPART = "src"';
  const { workspace } = crates({
    'alire.toml': manifest('lib', `${SIZE}\n${sets}`),
    'lib.gpr': crateGpr('lib', 'for Source_Dirs use (external ("PART"), "config");'),
    't/own/test.yaml': 'driver: script\ncommand: [sh, -c, "echo $WORD ${PLACE#*/workspace}"]',
    't/own/test.out': 'on /x\n',
  });
  const runTests = [process.execPath, join(repository, 'dist/bundle/run-tests.js'), '--with-libraries'];
  for (const [first, ...args] of [['alr', '-n', 'exec', '--', ...runTests], runTests]) {
    await workspace.start(first, args);
    expect(each(workspace.results(), 'status')).toEqual({ own: 'PASS', lib: 'PASS' });
  }
});

test('in a fresh checkout, Nx knows the units that Alire generates', async () => {
  const { workspace } = crates({
    'src/p.ads': 'package P with SPARK_Mode is\n   X : Integer := 0;\nend P;\n',
    't/proof/test.yaml': 'driver: proof\nlibrary: lib\nsplit: units',
    't/proof/test.opt': 'ALL SKIP',
  });
  expect(await workspace.nx(['run-many', '-t', 'prove'])).toMatchObject({ exitCode: 0 });
  expect(Object.keys(workspace.results()).sort()).toEqual(['proof__lib_config', 'proof__p']);
});

test('a damaged manifest, a wrong "crate" and a missing Alire are each an ERROR that says so', async () => {
  const { workspace } = crates({
    ...client('fine', 1),
    ...client('damaged', 1, '[oops'),
    't/lost/test.yaml': 'driver: exec\ncrate: ../nowhere',
  });
  const bin = join(workspace.base, 'only');
  mkdirSync(bin);
  for (const tool of ['gprbuild', 'gprconfig', 'gprls', 'gcc', 'gnat', 'gnatls'])
    symlinkSync(which(tool), join(bin, tool));
  workspace.env.PATH = bin;
  expect(await workspace.run()).toMatchObject({
    fine: { status: 'ERROR', message: expect.stringContaining('generated by Alire, and alr is not on PATH') },
    damaged: { status: 'ERROR', message: expect.stringMatching(/damaged\/alire.toml:10: /) },
    lost: { status: 'ERROR', message: expect.stringContaining('crate: there is no alire.toml in ../nowhere') },
  });
});

import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { FsTree, flushChanges } from 'nx/src/generators/tree';
import { parse } from 'yaml';
import { main } from '../support/ada.js';
import { manifest } from '../support/alire.js';
import { testWithTool } from '../support/conditions.js';
import { repository, writeFiles } from '../support/folders.js';
import { each, TestWorkspace } from '../support/workspace.js';
import writeWorkflow from '#src/nx/generators/ci/generator.js';
import { chooseStage } from '#src/ci/gitlab-stage.js';
import { installationOf } from '#src/ci/installation.js';

const GITHUB = '.github/workflows/nx-ada.yml';
const GITLAB = '.gitlab/nx-ada.yml';
const TESTS = {
  'tests/a/test.yaml': 'driver: exec\nlarge: true',
  'tests/a/test.adb': main('null;'),
  'tests/b/test.yaml': 'driver: exec',
  'tests/b/test.adb': main('null;'),
};
const PROOF = { 'tests/p/test.yaml': 'driver: proof', 'tests/p/test.opt': 'gnatprove REQUIRED' };

const warnings = jest.spyOn(console, 'warn').mockImplementation(() => undefined);
jest.spyOn(console, 'info').mockImplementation(() => undefined);

async function generate(workspace, options = {}) {
  const tree = new FsTree(workspace.root, false);
  await writeWorkflow(tree, { shards: 3, force: false, ...options });
  flushChanges(workspace.root, tree.listChanges());
  return tree.listChanges().map(({ path }) => path);
}

/** Runs a job's own lines in a shell, with our commands where an installation puts them. */
function shell(workspace, lines, env) {
  if (!workspace.has('node_modules/.bin')) symlinkBins(workspace);
  return workspace.start('bash', ['-ec', lines.join('\n')], { env });
}

function symlinkBins(workspace) {
  mkdirSync(workspace.path('node_modules/.bin'));
  for (const name of ['run-tests', 'nx-ada'])
    symlinkSync(join(repository, `dist/bundle/${name}.js`), workspace.path('node_modules/.bin', name));
}

test("the GitHub workflow's commands run a pull request's affected tests, large ones too, and merge them", async () => {
  const workspace = new TestWorkspace(TESTS);
  expect(await workspace.nx(['g', 'nx-ada:ci', '--shards=1'])).toMatchObject({ exitCode: 0 });
  await workspace.commit();
  workspace.edit('tests/a/test.adb', 'null;', 'null; null;');
  await workspace.commit();
  const { env, jobs } = parse(workspace.read(GITHUB).replaceAll('${{ matrix.shard }}', '1'));
  const step = (job, name) => jobs[job].steps.find((each) => each.name === name).run;
  const runner = { ...env, GITHUB_WORKSPACE: workspace.root, AFFECTED: 'yes' };
  const lines = [jobs.plan.steps[1].run, step('test', 'Put the durations away'), step('test', 'Run the tests')];
  expect(await shell(workspace, lines, runner)).toMatchObject({ exitCode: 0 });

  const saved = jobs.test.steps.find(({ uses }) => uses?.startsWith('actions/cache/save'));
  expect(saved.if).toMatch(/^always\(\)/);
  expect(workspace.has(join(saved.with.path, 'results'))).toBe(true);
  cpSync(workspace.path('out/shard-1-of-1.json'), workspace.path('.nx/ada/shards/nx-ada-shard-1/shard-1-of-1.json'));
  expect(await shell(workspace, ['rm -r out', step('report', 'Merge the shards')], runner)).toMatchObject({
    exitCode: 0,
  });
  expect(each(workspace.results(), 'status')).toEqual({ a: 'PASS' });
});

test("the GitLab pipeline's commands run every test at night, with no cache", async () => {
  const workspace = new TestWorkspace({ ...TESTS, 'tests/b/test.opt': 'ALL DEAD', '.gitlab-ci.yml': '# mine\n' });
  await generate(workspace, { shards: 1, cacheServer: 'http://127.0.0.1:1' });
  expect(workspace.read('.gitlab-ci.yml')).toBe('# mine\n');
  expect(warnings).toHaveBeenCalledWith(expect.stringContaining(`- local: ${GITLAB}`));
  const jobs = parse(workspace.read(GITLAB));
  const lines = ['plan', 'test', 'report']
    .flatMap((job) => jobs[`nx-ada-${job}`].script)
    .filter((line) => !/^(apt-get|npm) /.test(line));
  const env = { ...jobs['.nx-ada'].variables, CI_PIPELINE_SOURCE: 'schedule' };
  expect(await shell(workspace, lines, env)).toMatchObject({ exitCode: 0 });
  expect(each(workspace.results('nx-ada-durations.json'), 'status')).toEqual({ a: 'PASS', b: 'SKIP' });
  expect(workspace.has(join(env.NX_ADA_CACHE_DIR, 'results'))).toBe(false);
});

test('it installs and requires the tools of the tests, and a second run changes nothing', async () => {
  const workspace = new TestWorkspace({ ...TESTS, ...PROOF }, { libraries: {}, require: ['cvc5'] });
  expect(await generate(workspace, { provider: 'gitlab' })).toEqual([GITLAB, '.gitlab-ci.yml', 'workspace.json']);
  expect(JSON.parse(workspace.read('workspace.json'))).toEqual({
    libraries: {},
    require: ['cvc5', 'gnatprove', 'gprbuild'],
  });
  expect(parse(workspace.read('.gitlab-ci.yml'))).toEqual({ include: [{ local: GITLAB }] });
  expect(parse(workspace.read(GITLAB))['nx-ada-test']).toMatchObject({
    parallel: 3,
    script: expect.arrayContaining([
      expect.stringMatching(/apt-get install.* cvc5/),
      expect.stringMatching(/alr.* gnatprove/),
    ]),
  });
  expect(await generate(workspace)).toEqual([]);
});

test('it keeps an edited workflow unless forced, and refuses text that would be read as code', async () => {
  const workspace = new TestWorkspace({ ...TESTS, [GITHUB]: '# mine\n' });
  await expect(generate(workspace)).rejects.toThrow('Add --force');
  await expect(generate(workspace, { force: true, branch: "x' ${{ secrets }}" })).rejects.toThrow('--branch: ');
  expect(workspace.read(GITHUB)).toBe('# mine\n');
  expect(await generate(workspace, { force: true })).toContain(GITHUB);
});

test('a workspace below the top of its repository gets its workflow at the top', async () => {
  const workspace = new TestWorkspace(TESTS, undefined, 'ada');
  writeFiles(workspace.base, { '.git/HEAD': '' });
  await generate(workspace);
  expect(existsSync(workspace.path('.github'))).toBe(false);
  const { jobs } = parse(readFileSync(join(workspace.base, GITHUB), 'utf8'));
  expect(jobs.test.defaults.run['working-directory']).toBe('ada/');
  expect(jobs.test.steps.at(-1).with.path).toBe('ada/out/shard-*');
});

testWithTool('actionlint')('actionlint accepts the GitHub workflow', async () => {
  const plain = new TestWorkspace(TESTS);
  await generate(plain);
  const full = new TestWorkspace({ ...TESTS, ...PROOF }, undefined, 'ada');
  writeFiles(full.base, { '.git/HEAD': '' });
  await generate(full, { shards: 5, branch: 'release/1.0', cacheServer: 'https://cache.example.com' });
  for (const file of [plain.path(GITHUB), join(full.base, GITHUB)])
    expect(await plain.start('actionlint', [file])).toMatchObject({ all: '', exitCode: 0 });
});

test('it keeps the comments of workspace.json', async () => {
  const workspace = new TestWorkspace({ ...TESTS, 'workspace.json': '{\n  // None yet.\n  "libraries": {}\n}\n' });
  await generate(workspace);
  expect(workspace.read('workspace.json')).toMatch(/None yet\..*"require": \[\s*"gprbuild"\s*\]/s);
});

/** Generates on a machine that has these programs too. */
async function generateWith(tools, workspace, options) {
  workspace.addTools(tools);
  const { PATH } = process.env;
  process.env.PATH = workspace.env.PATH;
  await generate(workspace, options).finally(() => (process.env.PATH = PATH));
}

test("it installs the user's own releases, Alire for a crate, and the system's libraries, and caches them", async () => {
  const workspace = new TestWorkspace({
    ...PROOF,
    'alire.toml': manifest('lib'),
    'tests/u/test.yaml': 'driver: exec',
    'tests/u/test.gpr': 'with "aunit";\nproject Test is end Test;',
  });
  const says = (text) => `#!/bin/sh\n[ "$1" != --version ] || printf '${text}\\n'\n`;
  await generateWith({ alr: says('alr 2.0.2'), gnatprove: says('FSF 15.0\\nWhy3 version 1.7.1') }, workspace);
  const { on, jobs } = parse(workspace.read(GITHUB));
  const install = jobs.test.steps.findIndex(({ name }) => name === 'Install the Ada tools');
  expect(jobs.test.steps[install].run).toMatch(/alr-2\.0\.2-bin.* gnatprove\^15\n/s);
  expect(jobs.test.steps[install].run + warnings.mock.calls.at(-1)).toContain('aunit');
  expect(jobs.test.steps[install - 1].with.path).toBe('.nx/ada/toolchain');
  expect([on, jobs.test.steps[0].with.submodules]).toEqual([
    expect.objectContaining({ merge_group: null }),
    'recursive',
  ]);
  const restores = jobs.test.steps.filter(({ uses }) => uses?.startsWith('actions/cache/restore'));
  expect(restores).toHaveLength(1);
});

test.each([
  [{ isSystemCompiler: true, releases: { gnat: 12 } }, 'node:22-bookworm', / gnat gprbuild$/],
  [{ isSystemCompiler: true, releases: { gnat: 13 } }, 'node:22-trixie', / gnat_native\^13 gprbuild\n/],
  [{ isSystemCompiler: false, releases: { gnat: 14, alr: '1.2.1' } }, 'node:22-trixie', /v2\..* gnat_native\^14 /s],
])('the compiler %j comes from an image or from Alire', (inUse, image, lines) => {
  const installation = installationOf(['gprbuild'], { ...inUse, installed: new Map() });
  expect([installation.image, installation.installTools.join('\n')]).toEqual([image, expect.stringMatching(lines)]);
});

test.each([
  [{}, 'test', false],
  [{ top: 'stages: [.pre, compile, publish]\njob: {script: [!reference [.a, b]]}' }, 'compile', false],
  [{ top: '\uFEFFspec: {}\r\n---\r\nstages: [build, "unit: tests"]\r\n' }, 'unit: tests', false],
  [{ top: 'include: [own, {local: /more}]', more: 'include: top\nstages: [verify]' }, 'verify', false],
  [{ top: 'include: {template: Theirs.yml}' }, 'test', true],
])("GitLab's stage for %j is %s", (files, stage, isGuess) => {
  expect(chooseStage('top', 'own', (path) => files[path] ?? null)).toEqual({ stage, isGuess });
});

testWithTool('gitlab-ci-local')(
  'gitlab-ci-local runs the pipeline, which fails with a test and keeps the store',
  async () => {
    const theirs = `stages: [compile, publish]\ndefault:\n  before_script: [exit 1]\ninclude:\n  - local: ${GITLAB}\n`;
    const workspace = new TestWorkspace({ ...TESTS, '.gitlab-ci.yml': theirs });
    workspace.write({ '.gitignore': `${workspace.read('.gitignore')}.gitlab-ci-local\n` });
    await generate(workspace, { shards: 2 });
    await workspace.commit();
    symlinkBins(workspace);
    // The jobs run on this machine, which has the packages already.
    workspace.addTools({ 'apt-get': '#!/bin/sh\n', npm: `#!/bin/sh\nln -s '${workspace.path('node_modules')}'\n` });
    const args = ['--force-shell-executor', '--shell-isolation', '--concurrency=1', `--home=${workspace.base}`];
    const pipeline = () => workspace.start('gitlab-ci-local', args);
    expect(await pipeline()).toMatchObject({ exitCode: 0 });
    expect(each(workspace.results(), 'status')).toEqual({ a: 'PASS', b: 'PASS' });

    workspace.edit('tests/b/test.adb', 'null;', 'raise Program_Error;');
    await workspace.git('clean', '-fdxq', '-e', 'node_modules', '-e', '.gitlab-ci-local');
    expect(await pipeline()).toMatchObject({ exitCode: 1 });
    expect(workspace.results()).toMatchObject({ a: { cached: true }, b: { status: 'FAIL' } });
  },
);

test('the merge trims the stores that were copied together', async () => {
  const workspace = new TestWorkspace(TESTS);
  const env = { NX_ADA_CACHE_DIR: 'store', NX_ADA_CACHE_MIB: '1' };
  await workspace.command('run-tests', ['--shard=1/1', 'a'], { env });
  workspace.write({ 'store/objects/of-another-shard': Buffer.alloc(2 ** 20) });
  await workspace.command('nx-ada', ['merge'], { env });
  expect(workspace.has('store/objects/of-another-shard')).toBe(false);
});

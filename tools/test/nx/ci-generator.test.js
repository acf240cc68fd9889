import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { FsTree, flushChanges } from 'nx/src/generators/tree';
import { parse } from 'yaml';
import { main } from '../support/ada.js';
import { testWithTool } from '../support/conditions.js';
import { repository, writeFiles } from '../support/folders.js';
import { each, TestWorkspace } from '../support/workspace.js';
import writeWorkflow from '#src/nx/generators/ci/generator.js';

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

function generate(workspace, options = {}) {
  const tree = new FsTree(workspace.root, false);
  writeWorkflow(tree, { shards: 3, force: false, ...options });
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
  const runner = { ...env, GITHUB_WORKSPACE: workspace.root, RUNNER_TEMP: workspace.base, AFFECTED: 'yes' };
  const lines = [jobs.plan.steps[1].run, step('test', 'Run the tests')];
  expect(await shell(workspace, lines, runner)).toMatchObject({ exitCode: 0 });

  const saved = jobs.test.steps.find(({ uses }) => uses?.startsWith('actions/cache/save'));
  expect(saved.if).toMatch(/^always\(\)/);
  expect(workspace.has(join(saved.with.path, 'results'))).toBe(true);
  cpSync(workspace.path('out/shard-1-of-1.json'), join(workspace.base, 'shards/nx-ada-shard-1/shard-1-of-1.json'));
  expect(await shell(workspace, ['rm -r out', step('report', 'Merge the shards')], runner)).toMatchObject({
    exitCode: 0,
  });
  expect(each(workspace.results(), 'status')).toEqual({ a: 'PASS' });
});

test("the GitLab pipeline's commands run every test at night, with no cache", async () => {
  const workspace = new TestWorkspace({ ...TESTS, 'tests/b/test.opt': 'ALL DEAD', '.gitlab-ci.yml': '# mine\n' });
  generate(workspace, { shards: 1, cacheServer: 'http://127.0.0.1:1' });
  expect(workspace.read('.gitlab-ci.yml')).toBe('# mine\n');
  expect(warnings).toHaveBeenCalledWith(expect.stringContaining(`- local: ${GITLAB}`));
  const jobs = parse(workspace.read(GITLAB));
  const lines = ['plan', 'test', 'report']
    .flatMap((job) => jobs[`nx-ada-${job}`].script)
    .filter((line) => !/^(apt-get|npm) /.test(line));
  const env = { ...jobs['.nx-ada'].variables, CI_PROJECT_DIR: workspace.root, CI_PIPELINE_SOURCE: 'schedule' };
  expect(await shell(workspace, lines, env)).toMatchObject({ exitCode: 0 });
  expect(each(workspace.results('nx-ada-durations.json'), 'status')).toEqual({ a: 'PASS', b: 'SKIP' });
  expect(workspace.has(join(env.NX_ADA_CACHE_DIR, 'results'))).toBe(false);
});

test('it installs and requires the tools of the tests, and a second run changes nothing', () => {
  const workspace = new TestWorkspace({ ...TESTS, ...PROOF }, { libraries: {}, require: ['cvc5'] });
  expect(generate(workspace, { provider: 'gitlab' })).toEqual([GITLAB, '.gitlab-ci.yml', 'workspace.json']);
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
  expect(generate(workspace)).toEqual([]);
});

test('it keeps an edited workflow unless forced, and refuses text that would be read as code', () => {
  const workspace = new TestWorkspace({ ...TESTS, [GITHUB]: '# mine\n' });
  expect(() => generate(workspace)).toThrow('Add --force');
  expect(() => generate(workspace, { force: true, branch: "x' ${{ secrets }}" })).toThrow('--branch: ');
  expect(workspace.read(GITHUB)).toBe('# mine\n');
  expect(generate(workspace, { force: true })).toContain(GITHUB);
});

test('a workspace below the top of its repository gets its workflow at the top', () => {
  const workspace = new TestWorkspace(TESTS, undefined, 'ada');
  writeFiles(workspace.base, { '.git/HEAD': '' });
  generate(workspace);
  expect(existsSync(workspace.path('.github'))).toBe(false);
  const { jobs } = parse(readFileSync(join(workspace.base, GITHUB), 'utf8'));
  expect(jobs.test.defaults.run['working-directory']).toBe('ada/');
  expect(jobs.test.steps.at(-1).with.path).toBe('ada/out/shard-*');
});

testWithTool('actionlint')('actionlint accepts the GitHub workflow', async () => {
  const plain = new TestWorkspace(TESTS);
  generate(plain);
  const full = new TestWorkspace({ ...TESTS, ...PROOF }, undefined, 'ada');
  writeFiles(full.base, { '.git/HEAD': '' });
  generate(full, { shards: 5, branch: 'release/1.0', cacheServer: 'https://cache.example.com' });
  for (const file of [plain.path(GITHUB), join(full.base, GITHUB)])
    expect(await plain.start('actionlint', [file])).toMatchObject({ all: '', exitCode: 0 });
});

test('it keeps the comments of workspace.json', () => {
  const workspace = new TestWorkspace({ ...TESTS, 'workspace.json': '{\n  // None yet.\n  "libraries": {}\n}\n' });
  generate(workspace);
  expect(workspace.read('workspace.json')).toMatch(/None yet\..*"require": \[\s*"gprbuild"\s*\]/s);
});

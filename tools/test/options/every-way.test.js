import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { OPTIONS, variableOf } from '#src/options/table.js';
import { scriptTest } from '../support/stand-ins.js';
import { TestWorkspace } from '../support/workspace.js';

/** The results of a run, whole, as its page holds them. */
const resultsIn = (workspace, folder) =>
  JSON.parse(/id="data">(.*?)<\/script>/s.exec(readFileSync(workspace.path(folder, 'report.html'), 'utf8'))[1]).tests;

const asked = [];
const server = createServer((request, response) => (asked.push(request.url), response.writeHead(404).end()));
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => server.close());

const NOISY = scriptTest('noisy', 'seq 1 9; exit 1', 'jobs: 0');

/** Options that go together, each with a value. `shows` tells that those which "To reproduce" leaves out were obeyed. */
const GROUPS = [
  {
    values: {
      ...{ disc: 'large,x', 'sparklib-source': 'libs/sample', provers: 'z3', 'timeout-factor': '2' },
      ...{ coverage: true, 'coverage-level': 'stmt', 'coverage-backend': 'gcov' },
      ...{ list: true, trace: 't', case: '1', reduce: 'random', percent: '5', seed: '007' },
      ...{ filter: 'a,b', test: 'a', group: 'g', verbosity: 'group', budget: '3', 'perf-factor': '2' },
      ...{ 'skip-model': true, 'use-model': true, 'perf-rounds': '3', 'perf-report': 'p.csv' },
      ...{ 'diff-timeout': '4', 'diff-workers': '1', 'diff-verbose': true, 'diff-log': 'd.jsonl' },
      ...{ jobs: '3', 'truncate-logs': '1', 'output-dir': 'reports', 'cleanup-mode': 'all', 'cache-dir': 'kept' },
    },
    files: { ...NOISY, 'tests/skipped/test.yaml': 'driver: exec', 'tests/skipped/test.opt': 'x DEAD' },
    shows(workspace, [noisy, skipped]) {
      expect([noisy.ran.cores, noisy.ran.keptIn, skipped.status]).toEqual([3, undefined, 'SKIP']);
      expect([noisy.log.includes('7 lines left out'), workspace.has('kept/results')]).toEqual([true, true]);
    },
  },
  {
    values: { rewrite: true, 'cache-mib': '0.0001', 'skip-remote-cache': true },
    env: { NX_SELF_HOSTED_REMOTE_CACHE_SERVER: `http://127.0.0.1:${server.address().port}` },
    files: {
      ...scriptTest('new', 'echo new', 'expected: test.out'),
      'tests/new/test.out': 'old\n',
      ...NOISY,
      ...scriptTest('quiet', ''),
    },
    shows(workspace, [, , quiet]) {
      expect(workspace.read('tests/new/test.out')).toBe('new\n');
      expect(workspace.has(`.nx/cache/terminalOutputs/nx-ada/results/${quiet.key}`)).toBe(false);
      expect(asked).toEqual([]);
    },
  },
  {
    values: { jobs: '1', 'max-consecutive-failures': '1', 'skip-nx-cache': true },
    files: { ...scriptTest('a', 'exit 1'), ...scriptTest('b', 'exit 1') },
    isInAnyOrder: true,
    shows(workspace, results) {
      expect(results.map(({ status }) => status).sort()).toEqual(['FAIL', 'SKIP']);
    },
  },
];

const flagsOf = (values) =>
  Object.entries(values).map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`));
const variablesOf = (values) =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [variableOf({ name }), String(value)]));
const TESTS = ['run-many', '-t', 'test'];

const WAYS = {
  'run-tests': (workspace, values) => workspace.command('run-tests', flagsOf(values)),
  'nx, batched': (workspace, values) => workspace.nx([...TESTS, ...flagsOf(values)]),
  'nx, not batched': (workspace, values) => workspace.nx([...TESTS, '--batch=false', ...flagsOf(values)]),
  'nx, by variables': (workspace, values) => workspace.nx(TESTS, { env: variablesOf(values) }),
  'run-tests, by variables': (workspace, values) => workspace.command('run-tests', [], { env: variablesOf(values) }),
};

test('every option of the table is tried', () => {
  const tried = new Set(GROUPS.flatMap(({ values }) => Object.keys(values)));
  expect([...tried].sort()).toEqual(OPTIONS.map(({ name }) => name).sort());
});

test.each(GROUPS)('group %#: each way to give the options has the same results and reports', async (group) => {
  const { values, files, env, shows, isInAnyOrder } = group;
  const folder = values['output-dir'] ?? 'out';
  const outcomes = [];
  for (const run of Object.values(WAYS)) {
    const workspace = TestWorkspace.example();
    workspace.write(files);
    Object.assign(workspace.env, env);
    const { all, exitCode } = await run(workspace, values);
    const results = resultsIn(workspace, folder);
    shows(workspace, results);
    const toReproduce = /To reproduce: npx run-tests \S+ -E(.*)/.exec(all)[1].replaceAll(workspace.root, '.');
    for (const { name, reproduce } of OPTIONS.filter(
      (option) => option.name in values && option.name !== 'coverage-level',
    ))
      expect([name, toReproduce.includes(`--${name}`)]).toEqual([name, reproduce !== undefined]);
    const untimed = (file) =>
      workspace.read(`${folder}/${file}`).replaceAll(/(time|timestamp|seconds|madeAt|endTimeUtc)\b.*/g, '');
    const reports = isInAnyOrder ? [] : ['results.json', 'junit.xml', 'unproved.sarif'].map(untimed);
    outcomes.push({ exitCode, toReproduce, reports });
  }
  expect(outcomes).toEqual(outcomes.map(() => outcomes[0]));
});

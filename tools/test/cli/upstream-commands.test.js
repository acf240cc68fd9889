import { cpSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { repository } from '../support/folders.js';
import { useRecordedGnatprove } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

const TESTS = [
  ...['coverage_test/c_strings', 'coverage_test/functional_trees', 'coverage_proof/functional_trees', 'build_test'],
  ...['library_proof/formal_vectors', 'library_proof/higher_order_fold', 'Z999-999__sparklib_always_fail'],
];
const FOLD = ['library_proof__higher_order_fold'];
const EXECUTION = ['coverage_test__c_strings', 'coverage_test__functional_trees'];
let checkout;

// The example, laid out as a SPARKlib checkout and set up by the generator.
beforeAll(async () => {
  checkout = new TestWorkspace(
    { 'testsuite/run-tests': "upstream's", 'tests/coverage.manifest': 'coverage_test/c_strings\n' },
    null,
  );
  cpSync(join(repository, 'libs/sample'), checkout.root, { recursive: true });
  for (const test of TESTS) cpSync(join(repository, 'tests', test), checkout.path('tests', test), { recursive: true });
  mkdirSync(checkout.path('node_modules/.bin'));
  symlinkSync(join(repository, 'node_modules/nx/dist/bin/nx.js'), checkout.path('node_modules/.bin/nx'));
  for (const name of ['run-tests', 'update-session-test']) {
    symlinkSync(join(repository, `dist/bundle/${name}.js`), checkout.path('node_modules/.bin', name));
  }
  checkout.write({ 'workspace.json': '{\n  // Mine.\n  "env": []\n}\n' });
  useRecordedGnatprove(checkout, 14);
  expect(await checkout.nx(['g', 'nx-ada:sparklib'])).toMatchObject({ exitCode: 0 });
});

const inTestsuite = (line) => checkout.start('sh', ['-c', line], { cwd: checkout.path('testsuite') });

test("the generator keeps upstream's script and a user's comments, and changes nothing the second time", async () => {
  expect(checkout.read('testsuite/run-tests.e3')).toBe("upstream's");
  expect(checkout.read('workspace.json')).toMatch(/Mine\..*"source": "\."/s);
  expect((await checkout.nx(['g', 'nx-ada:sparklib'])).all).not.toMatch(/CREATE|UPDATE/);
});

test.each([
  ['./run-tests', 9],
  ['./run-tests coverage_test/c_strings', ['coverage_test__c_strings']],
  ['./run-tests coverage_proof/functional_trees', ['coverage_proof__functional_trees']],
  ['./run-tests library_proof/formal_vectors', ['library_proof__formal_vectors']],
  ['./run-tests --disc=large build_test', 3],
  ['./run-tests coverage_test', EXECUTION],
  ['./run-tests -j8 --disc=large', 9],
  ['./run-tests coverage_test/c_strings -d temp', 1],
  ['./run-tests --sparklib-source', 9],
  ['./run-tests --sparklib-source=..', 9],
  ['./update-session-test library_proof/higher_order_fold --sparklib-source', FOLD],
  ['./update-session-test library_proof__higher_order_fold --sparklib-source -j8', FOLD],
  ['./update-session-test library_proof/higher_order_fold --sparklib-source -j0', FOLD],
])('%s', async (line, expected) => {
  expect(await inTestsuite(line)).toMatchObject({ exitCode: 0 });
  const results = checkout.results(line.startsWith('./run-tests') ? 'testsuite/out/results.json' : undefined);
  expect(typeof expected === 'number' ? Object.keys(results).length : Object.keys(results)).toEqual(expected);
  expect(Object.values(each(results, 'status'))).toContain('PASS');
});

test('-d kept the working directory, and the sentinel holds the versions', async () => {
  expect(readdirSync(checkout.path('testsuite/temp/coverage_test__c_strings'))).toContain('sparklib.gpr');
  expect(checkout.record('Z999-999__sparklib_always_fail').result).toMatchObject({
    status: 'XFAIL',
    diff: expect.stringMatching(/GNAT \d+.*Why3 for gnatprove/s),
  });
});

test('update-session-test refuses a test with no sessions before anything runs', async () => {
  expect(await inTestsuite('./update-session-test coverage_test/c_strings')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no sessions'),
  });
});

test('./sparklib-coverage.py reports on the manifest in the tests root, also when Python starts it', async () => {
  expect(await inTestsuite('python3 sparklib-coverage.py')).toMatchObject({ exitCode: 0 });
  expect(checkout.read('sparklib-report/lcov.info')).toContain('spark-c_strings.adb');
});

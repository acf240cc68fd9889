import { hasBrowser, openBrowser } from '../support/browser.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';
import { summaryOf } from './support.js';

const TESTS = ['arith_sweep', 'saturating', 'stack'].map((name) => `coverage_test/${name}`);
const workspace = TestWorkspace.example(...TESTS, 'coverage_test/queue');
workspace.env.NX_ADA_COVERAGE_BACKEND = 'gcov';
const coverageReport = (args = [], options = {}) => workspace.nx(['coverage-report', ...args], options);
let first;

beforeAll(async () => {
  workspace.write({ 'tests/coverage.manifest': `\ufeff${TESTS.join('\r\n')}\r\n` });
  first = await coverageReport();
});

test("runs the manifest's tests, large ones too, and writes every format", () => {
  expect(first).toMatchObject({ exitCode: 0, all: expect.stringMatching(/All files +\d+\.\d%[^]*Measured by gcov/) });
  expect(each(workspace.results(), 'status')).toEqual({
    coverage_test__arith_sweep: 'PASS',
    coverage_test__saturating: 'PASS',
    coverage_test__stack: 'PASS',
  });
  const missed = 'libs/sample/src/spark-bounded_queues.adb';
  expect(summaryOf(workspace).files[missed].lines).toMatchObject({ covered: 0, total: 5 });
  for (const file of ['index.html', 'lcov.info', 'cobertura-coverage.xml', 'coverage-final.json'])
    expect(workspace.read(`sparklib-report/${file}`)).toContain(missed);
});

(hasBrowser ? test : test.skip)('a link of the index leads to a source with its missed line marked', async () => {
  const browser = await openBrowser();
  try {
    const { page, problems } = await browser.open(workspace.path('sparklib-report/index.html'));
    await page.getByRole('link', { name: 'spark-saturating.adb' }).click();
    await page.waitForLoadState();
    const [missed, covered] = [page.locator('tr[title=missed]'), page.locator('tr[title=covered]').first()];
    expect(await missed.innerText()).toMatch(/-\s+return Integer'First;/);
    expect(await covered.innerText()).toContain('coverage_test__saturating');
    const colour = (row) => row.evaluate((element) => globalThis.getComputedStyle(element).backgroundColor);
    expect(await colour(missed)).not.toBe(await colour(covered));
    expect(problems).toEqual([]);
  } finally {
    await browser.close();
  }
});

test('after an edit only that test runs, and its failure gives a partial report', async () => {
  workspace.edit('tests/coverage_test/stack/test.adb', 'Top (S) = 20', 'Top (S) = 21');
  const { exitCode, all } = await coverageReport(['--threshold=99']);
  expect(exitCode).toBe(1);
  expect(all).toMatch(/PARTIAL/);
  expect(all).toMatch(/under the threshold of 99%/);
  expect(ranAfresh(workspace.results())).toEqual(['coverage_test__stack']);
  expect(workspace.read('sparklib-report/index.html')).toMatch(/This report is partial.*coverage_test__stack: FAIL/);
  expect(summaryOf(workspace).files['libs/sample/src/spark-bounded_stacks.adb'].lines).toMatchObject({
    covered: 5,
    total: 7,
  });
});

test('an unknown entry is refused, and COVERAGE_TRACES_DIR reports with no run', async () => {
  workspace.write({ 'tests/coverage.manifest': 'coverage_test/stak\n' });
  expect(await coverageReport()).toMatchObject({
    exitCode: 1,
    all: expect.stringContaining('The nearest is coverage_test/stack'),
  });

  expect(await workspace.command('run-tests', ['--coverage', '-d', 'covtemp', 'queue'])).toMatchObject({ exitCode: 0 });
  expect(await coverageReport([], { env: { COVERAGE_TRACES_DIR: 'covtemp' } })).toMatchObject({ exitCode: 0 });
  expect(summaryOf(workspace)).toMatchObject({ partial: false, tests: [{ name: 'coverage_test__queue' }] });
});

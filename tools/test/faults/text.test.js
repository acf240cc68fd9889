import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseXml } from '@rgrove/parse-xml';
import { parse } from 'csv-parse/sync';
import { writePerfReport } from '#src/drivers/expect/conclude.js';
import { filesUnder } from '#src/files/walk.js';
import { BENCHMARK_COLUMNS } from '#src/report/benchmarks.js';
import { gap, reportsOf, result } from '../report/results.js';
import { checks, unit, WITH_LIBRARY } from '../support/ada.js';
import { tempFolder } from '../support/folders.js';
import { gpr } from '../support/projects.js';
import { scriptTest } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

const MARKUP = `<img>&amp;"]]>\x01\x1b[31m`;

test('markup and control characters in names, output and sources stay text in every file of a run', async () => {
  const source = unit('lib/src/plain', 'A', 1);
  // GNAT allows few control characters, even in a comment.
  source['lib/src/plain/a.adb'] += '-- <img>&amp;"]]>\f\n';
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': gpr('Lib', 'for Source_Dirs use ("src/**");'),
      ...source,
      ...unit(`lib/src/${MARKUP}`, 'Unused', 1),
      ...checks(`${MARKUP}/passes`, 'A.Value = 1', ['A']),
      ...scriptTest(`prints${MARKUP}`, `printf '%s\\000' '${MARKUP}'`),
    },
    WITH_LIBRARY,
  );
  const flags = ['-E', '--shard=1/1', '--coverage-backend=gcov', '--xunit-output=out/xunit.xml'];
  const said = [await workspace.command('run-tests', flags), await workspace.command('nx-ada', ['merge'])];
  expect(each(workspace.results(), 'status')).toEqual({ [`${MARKUP}__passes`]: 'PASS', [`prints${MARKUP}`]: 'FAIL' });
  for (const { all } of said) expect(all).not.toMatch(/(?!\n)\p{Cc}/u);

  const written = (kind) =>
    ['out', 'sparklib-report']
      .flatMap((folder) => filesUnder(workspace.path(folder)).map((path) => join(folder, path)))
      .flatMap((path) => (path.endsWith(kind) ? workspace.read(path) : []));
  expect(
    written('.xml')
      .map((xml) => parseXml(xml).root.name)
      .sort(),
  ).toEqual(['coverage', 'testsuites', 'testsuites']);
  expect(written('.html').map((page) => page.includes('<img>'))).toEqual([false, false, false, false]);
  expect(workspace.read('sparklib-report/plain/a.adb.html')).toContain('-- &lt;img&gt;&amp;amp;');
});

test('they stay text in SARIF and CSV, where a formula does not start', () => {
  const gaps = [gap({ file: MARKUP, kind: MARKUP, message: `high: ${MARKUP}` })];
  const sarif = reportsOf([result(MARKUP, 'FAIL', { proof: { subprograms: [], gaps } })])('unproved.sarif');
  const [{ message, ruleId, locations }] = JSON.parse(readFileSync(sarif, 'utf8')).runs[0].results;
  expect(message.text).toContain(`high: ${MARKUP.replaceAll(/[[\]]/g, '\\$&')}\n`);
  expect(ruleId + locations[0].physicalLocation.artifactLocation.uri).toMatch(/^[\w%/.-]+$/);

  const folder = tempFolder();
  const row = { ...Object.fromEntries(BENCHMARK_COLUMNS.map((name) => [name, `${MARKUP},\n`])), benchmark: '=1+1' };
  writePerfReport([result('t', 'PASS', { benchmarks: [row] })], 'a.csv', folder);
  expect(parse(readFileSync(join(folder, 'a.csv')), { columns: true })).toEqual([{ ...row, benchmark: "'=1+1" }]);
});

test('a token in the environment reaches no output, report, cache or working directory', async () => {
  const workspace = new TestWorkspace(
    { ...scriptTest('prints', 'env'), ...scriptTest('uses', '[ -n "$LICENCE_TOKEN" ]') },
    { libraries: {}, launcher: ['env'] },
  );
  Object.assign(workspace.env, {
    CI_JOB_TOKEN: 'hunter2hunter2',
    CI_JOB_JWT: 'hunter2hunter2',
    CI_REPOSITORY_URL: 'https://ci:hunter2hunter2@example.com/a.git',
    NX_CLOUD_ACCESS_TOKEN: 'hunter2hunter2',
  });
  const first = await workspace.command('run-tests', ['-E']);
  expect(first.all).toContain('+LC_ALL=C');
  // One that workspace.json lets through is in the key, as a digest.
  workspace.write({ 'workspace.json': JSON.stringify({ libraries: {}, env: ['LICENCE_TOKEN'] }) });
  const second = await workspace.nx(['run', 'uses:test'], { env: { LICENCE_TOKEN: 'hunter2hunter2' } });
  expect(second.exitCode).toBe(0);
  expect(first.all + second.all).not.toContain('hunter2');
  const found = await workspace.start('grep', ['-rl', 'hunter2', workspace.base]);
  expect(found).toMatchObject({ stdout: '', exitCode: 1 });
});

test('a test may have a name that means something to Nx, to JavaScript or to us, or is too long for a file', async () => {
  const long = `${'directory/'.repeat(30)}t`;
  const paths = ['constructor', '__proto__', '--help', 'nx-ada-workspace', 'new\nline', '.temp', 'tag:a', long];
  const workspace = new TestWorkspace(Object.assign({}, ...paths.map((path) => scriptTest(path, ''))));
  expect(await workspace.command('run-tests')).toMatchObject({ exitCode: 0 });
  const { entries } = JSON.parse(workspace.read('out/new/_index.json'));
  const results = entries.map(({ filename }) => JSON.parse(workspace.read(`out/new/${filename}`)));
  expect(results.map(({ test_name, status }) => [test_name, status]).sort()).toEqual(
    paths.map((path) => [path.replaceAll('/', '__'), 'PASS']).sort(),
  );
});

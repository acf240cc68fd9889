import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { scriptTest } from '../support/stand-ins.js';
import { each, ranAfresh, TestWorkspace } from '../support/workspace.js';

const suite = () =>
  new TestWorkspace({
    ...scriptTest('g/a', ''),
    ...scriptTest('g/ab', ''),
    ...scriptTest('g/big', '', 'large: true'),
    ...scriptTest('h/bad', 'echo oops; exit 1'),
    ...scriptTest('h/known', 'exit 1'),
    'tests/h/known/test.opt': 'ALL XFAIL known bug',
    'list.txt': '\ufeffg/a\r\n\r\n  h__bad \r\n',
    'typo.txt': 'g/bug\n',
    'empty.txt': '',
  });

describe('selection', () => {
  let workspace;
  beforeAll(() => {
    workspace = suite();
  });

  test.each([
    [['tests/g/a'], ['g__a']],
    [['g/a'], ['g__a', 'g__ab']],
    [
      ['g__a', 'g/a/', '^h/k'],
      ['g__a', 'h__known'],
    ],
    [['--testlist', 'list.txt', 'g'], ['g__a']],
    [['--only-large'], ['g__big']],
  ])('%j', async (args, names) => {
    await workspace.command('run-tests', [...args, '--list-json', 'listed.json']);
    expect(JSON.parse(workspace.read('listed.json')).map(({ test_name }) => test_name)).toEqual(names);
  });

  test.each([
    [['h/bat'], 2, 'The nearest is h/bad'],
    [['--testlist', 'typo.txt'], 2, 'the entry "g/bug" matches no test. The nearest is g/big'],
    [['--testlist', 'empty.txt'], 2, 'No test is selected'],
    [['--only-replay'], 2, 'No test is selected'],
    [['-j', '-1'], 2, '--jobs: expected a number above 0'],
    [['--sparklib-source=tests'], 1, 'has no sparklib_internal.gpr'],
    [['-t', 'absent'], 1, 'there is no folder absent'],
    [['-d', 'tests/g'], 2, 'holds files that nx-ada did not make'],
    [['-t', 'tests', '--no-random-temp-subdir'], 2, 'holds files that nx-ada did not make'],
  ])('%j is refused', async (args, exitCode, message) => {
    expect(await workspace.command('run-tests', args)).toMatchObject({
      exitCode,
      stderr: expect.stringContaining(message),
    });
    expect(workspace.has('tests/g/a/test.yaml')).toBe(true);
  });
});

test("results, the summary and the exit status have upstream's form, and the cache is shared with nx", async () => {
  const workspace = suite();
  const first = await workspace.command('run-tests', [
    '-E',
    '--failure-exit-code',
    '7',
    '--xunit-output',
    'x.xml',
    '-o',
    'reports',
  ]);
  expect(first).toMatchObject({ exitCode: 7, stdout: '' });
  expect(first.stderr).toMatch(/^INFO {5}Found 5 tests$/m);
  expect(first.stderr).toMatch(/^INFO {5}XFAIL {11}h__known: non-zero status code \(known bug\)$/m);
  expect(first.stderr).toMatch(/^oops\n.*\n.*\nTo reproduce: npx run-tests h__bad -E$/m);
  expect(first.stderr).toMatch(/INFO {5}Summary:\n {2}PASS {9}2\n {2}FAIL {9}1\n {2}XFAIL {8}1\n {2}SKIP {9}1$/);
  expect(workspace.read('x.xml')).toMatch(
    /<testsuite name="Untitled testsuite".* errors="0" failures="1" skipped="2" tests="5"/,
  );
  expect(readdirSync(workspace.path('reports/new'))).toEqual(
    expect.arrayContaining(['_index.json', 'g__a.yaml', 'status']),
  );

  await workspace.command('run-tests', ['--skip-passed', '-o', 'reports', '--rotate-output-dirs', '--disc=large']);
  expect(each(workspace.results('reports/results.json'), 'status')).toEqual({ g__big: 'PASS', h__bad: 'FAIL' });
  expect(workspace.has('reports/old/g__a.yaml')).toBe(true);

  await workspace.nx(['run-many', '-t', 'test'], { env: { NX_ADA_DISC: 'large' } });
  expect(ranAfresh(workspace.results())).toEqual(['h__bad']);
});

test('-d and --rewrite really run, and working directories are kept as asked', async () => {
  const workspace = suite();
  await workspace.command('run-tests', ['g__a', 'h__bad', '-t', '.', '--show-time-info', '-T', '1']);
  const made = readdirSync(workspace.root).find((name) => name.startsWith('nx-ada-'));
  expect(readdirSync(workspace.path(made))).toEqual(['h__bad']);
  await workspace.command('run-tests', ['g__a', '-d', 'temp']);
  expect([ranAfresh(workspace.results()), workspace.has('temp/g__a/run.sh')]).toEqual([['g__a'], true]);
  await workspace.command('run-tests', ['g__a', '--rewrite']);
  expect(ranAfresh(workspace.results())).toEqual(['g__a']);
});

test('-M skips what has not started, and those skips are not cached', async () => {
  const workspace = new TestWorkspace({ ...scriptTest('a', 'exit 1'), ...scriptTest('b', '') });
  await workspace.command('run-tests', ['-j1', '-M', '1']);
  expect(workspace.results().b).toMatchObject({ status: 'SKIP', message: 'Testsuite aborted' });
  await workspace.command('run-tests', ['b']);
  expect(workspace.results().b).toMatchObject({ status: 'PASS', cached: false });
});

test('on a terminal, progress is shown', async () => {
  const workspace = suite();
  const command = `'${process.execPath}' node_modules/nx-ada/dist/bundle/run-tests.js g`;
  expect((await workspace.start('script', ['-qec', command, join(workspace.base, 'typescript')])).all).toMatch(
    /\[1\/3\] \d running/,
  );
});

test('accept writes the last output with no new run, unless an input has changed; explain says which', async () => {
  const workspace = new TestWorkspace();
  const counted = `echo >> '${workspace.base}/runs'; echo new`;
  workspace.write({
    ...scriptTest('a', counted, 'large: true'),
    ...scriptTest('b', counted),
    'tests/a/test.out': 'old\n',
    'tests/b/test.out': 'old\n',
  });
  await workspace.run({ discriminants: ['large'] });
  workspace.write({ 'tests/b/extra': '' });
  expect(await workspace.command('nx-ada', ['accept'])).toMatchObject({
    exitCode: 1,
    stdout: 'a: wrote test.out',
    stderr: expect.stringContaining('b: not accepted'),
  });
  expect(['tests/a/test.out', 'tests/b/test.out', '../runs'].map((path) => workspace.read(path))).toEqual([
    'new\n',
    'old\n',
    '\n\n',
  ]);
  const { stdout } = await workspace.command('nx-ada', ['explain', 'b']);
  expect(stdout).toMatch(
    / test\/run\.sh\n.* tool\/gprbuild\nIts last run also read.*\nChanged since its last run, which gave FAIL:\n {2}added +test\/extra$/s,
  );
});

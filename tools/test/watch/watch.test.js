import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { join } from 'node:path';
import { ageMemos, LastingMemo, remember } from '#src/files/memo.js';
import { tempFolder, writeFiles } from '../support/folders.js';
import { isRunning, until } from '../support/waiting.js';
import { Watching } from '../support/watching.js';
import { each, TestWorkspace } from '../support/workspace.js';

const script = (name, text, more = '') => ({
  [`tests/${name}/test.yaml`]: `driver: script\ncommand: [sh, check.sh]\n${more}`,
  [`tests/${name}/check.sh`]: `${text}\n`,
});

/** As most editors do it. On a busy machine, a file that is written in place may be seen empty first. */
function save(folder, files) {
  const draft = tempFolder(files);
  for (const path of Object.keys(files)) renameSync(join(draft, path), join(folder, path));
}

let watching;
afterEach(() => watching?.stop());

async function watch(workspace, args = ['-j1']) {
  watching = new Watching(workspace, args);
  return (await watching.next()).results.sort();
}

async function after(change) {
  await change();
  return (await watching.next()).results;
}

/** A script that writes its process id and hangs. */
function hanging() {
  const file = join(tempFolder(), 'pid');
  return {
    text: `echo $$ > ${file}; exec sleep 600`,
    async pid() {
      await until(() => existsSync(file) && readFileSync(file, 'utf8').endsWith('\n'), 'the test has started');
      return Number(readFileSync(file, 'utf8'));
    },
  };
}

test('a save reruns the tests that reach the unit, through renames and a switch of branch, as a fresh run would', async () => {
  const body = (value) => `function Answer return Integer is begin return ${value}; end Answer;\n`;
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': 'project Lib is for Source_Dirs use ("src/**"); for Object_Dir use "obj"; end Lib;',
      'lib/src/answer.adb': body(42),
      'tests/user/test.yaml': 'driver: exec\n',
      'tests/user/test.adb':
        'with Answer; procedure Test is begin if Answer /= 42 then raise Program_Error; end if; end Test;\n',
      'tests/user/test.gpr':
        'with "lib"; project Test is for Main use ("test.adb"); for Object_Dir use "obj"; end Test;',
      ...script('other', 'true'),
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );
  await workspace.commit();
  await workspace.git('switch', '-qc', 'work');
  expect(await watch(workspace)).toEqual(['PASS other', 'PASS user']);
  expect(await after(() => save(workspace.root, { 'lib/src/answer.adb': body(41) }))).toEqual(['FAIL user']);
  expect(each(workspace.results(), 'status')).toEqual({ other: 'PASS', user: 'FAIL' });

  appendFileSync(workspace.path('tests/other/check.sh'), '# edited\n');
  const { text, results } = await watching.next();
  expect([results, text]).toEqual([['PASS other'], expect.stringMatching(/Still: FAIL +user/)]);

  expect(await after(() => renameSync(workspace.path('lib/src'), workspace.path('lib/old')))).toHaveLength(1);
  writeFiles(workspace.path('lib/next'), { 'deep/answer.adb': body('40 + 2') });
  expect(await after(() => renameSync(workspace.path('lib/next'), workspace.path('lib/src')))).toEqual(['PASS user']);
  expect(await after(() => save(workspace.root, { 'lib/src/deep/answer.adb': body(40) }))).toEqual(['FAIL user']);

  await workspace.commit();
  await workspace.git('switch', '-q', 'main');
  const statuses = () => workspace.has('out/results.json') && Object.values(each(workspace.results(), 'status')).join();
  await until(() => statuses() === 'PASS,PASS', 'the tests pass as they do on main');
});

test('follows new, renamed and deleted tests, and waits for a broken workspace.json to be mended', async () => {
  const workspace = new TestWorkspace(script('a', 'true'));
  const move = (from, to) => () => renameSync(workspace.path(from), workspace.path(to));
  await watch(workspace);
  workspace.write({ 'draft/test.yaml': 'driver: script\ncommand: ["false"]\n' });
  expect(await after(move('draft', 'tests/b'))).toEqual(['FAIL b']);
  expect(await after(move('tests/b', 'tests/c'))).toEqual(['FAIL c']);
  expect(await after(move('tests/c', 'draft'))).toEqual([]);
  expect(each(workspace.results(), 'status')).toEqual({ a: 'PASS' });

  save(workspace.root, { 'workspace.json': '{ "tests": ' });
  expect((await watching.next()).text).toMatch(/ERROR +workspace\.json/);
  expect(workspace.has('out/results.json')).toBe(false);
  await after(() => save(workspace.root, { 'workspace.json': '{ "libraries": {} }' }));
  expect(each(workspace.results(), 'status')).toEqual({ a: 'PASS' });
});

test('reruns for what a test was seen to read outside the workspace, for the target of a link, and for .env', async () => {
  const outside = tempFolder({ data: 'good', target: 'good', 'listed/one': '' });
  const workspace = new TestWorkspace(
    {
      ...script('reads', `grep -q good ${outside}/data`),
      ...script('absent', `test ! -e ${outside}/not/yet`),
      ...script('lists', `test "$(ls ${outside}/listed)" = one`),
      ...script('linked', 'grep -q good link'),
      ...script('variable', 'test "$MOOD" = good'),
      '.env': 'MOOD=good\n',
    },
    { libraries: {}, env: ['MOOD'] },
  );
  symlinkSync(join(outside, 'target'), workspace.path('tests/linked/link'));
  // What a cached result has read counts too.
  await workspace.command('run-tests', ['reads']);
  expect((await watch(workspace)).filter((line) => line.startsWith('PASS'))).toHaveLength(5);
  expect(await after(() => save(outside, { data: 'bad' }))).toEqual(['FAIL reads']);
  expect(await after(() => save(outside, { data: 'good again' }))).toEqual(['PASS reads']);
  expect(await after(() => writeFiles(outside, { 'not/yet': '' }))).toEqual(['FAIL absent']);
  expect(await after(() => mkdirSync(join(outside, 'listed/two')))).toEqual(['FAIL lists']);
  expect(await after(() => save(outside, { target: 'bad' }))).toEqual(['FAIL linked']);
  expect(await after(() => save(workspace.root, { '.env': 'MOOD=bad\n' }))).toContain('FAIL variable');
});

test('the last failures run first, and a test that is never cached runs with them', async () => {
  const data = tempFolder({ data: '1' });
  const workspace = new TestWorkspace({
    ...script('a-slow', `cat ${data}/data > /dev/null; sleep 0.3`),
    ...script('failing', `cat ${data}/data > /dev/null; false`),
    ...script('uncached', 'true', 'cache: false\n'),
  });
  await watch(workspace);
  expect(await after(() => save(data, { data: '2' }))).toEqual(['FAIL failing', 'PASS a-slow']);
  expect(await after(() => save(workspace.root, script('failing', 'true')))).toEqual(['PASS failing', 'PASS uncached']);
});

test('a newer save cancels the test that it outdates, and no other', async () => {
  const [stale, sound] = [hanging(), hanging()];
  const workspace = new TestWorkspace({ ...script('stale', stale.text), ...script('sound', sound.text) });
  watching = new Watching(workspace, ['-j2']);
  const pids = [await stale.pid(), await sound.pid()];
  save(workspace.root, script('stale', 'true'));
  await until(() => /PASS .*stale/.test(watching.unread), 'the edited test has passed');
  expect(pids.map(isRunning)).toEqual([false, true]);
  expect(watching.unread).not.toMatch(/ERROR|Summary/);
  expect(await after(() => rmSync(workspace.path('tests/sound'), { recursive: true }))).toContain('PASS stale');
  expect([isRunning(pids[1]), each(workspace.results(), 'status')]).toEqual([false, { stale: 'PASS' }]);
});

test('a save to data that a running test has read starts it again', async () => {
  const [data, hang] = [tempFolder({ data: 'good' }), hanging()];
  const check = `read word < ${data}/data; if [ $word = hang ]; then ${hang.text}; fi; test $word = good`;
  await watch(new TestWorkspace(script('a', check)));
  save(data, { data: 'hang' });
  await hang.pid();
  expect(await after(() => save(data, { data: 'bad' }))).toEqual(['FAIL a']);
});

test('a test that changes what it reads does not run without end', async () => {
  const data = tempFolder();
  const check = `n=$(cat ${data}/count 2> /dev/null); echo x$n > ${data}/count`;
  watching = new Watching(new TestWorkspace(script('a', check)));
  const { text, results } = await watching.next();
  expect(results.length).toBeLessThanOrEqual(4);
  expect(text).toMatch(/ERROR +What a reads changed during each of its runs/);
});

test('Ctrl-C leaves no process, no working directory and no report', async () => {
  const hang = hanging();
  const workspace = new TestWorkspace({ ...script('failing', 'false'), ...script('hangs', 'true') });
  await watch(workspace);
  save(workspace.root, script('hangs', hang.text));
  const pid = await hang.pid();
  expect((await watching.stop()).exitCode).toBe(130);
  const temporary = readdirSync(workspace.base).filter((name) => name !== 'workspace');
  const left = temporary.flatMap((name) => readdirSync(join(workspace.base, name), { recursive: true }));
  expect([isRunning(pid), workspace.has('out/results.json'), temporary.length]).toEqual([false, false, 1]);
  expect(left).toEqual([expect.stringMatching(/^\w{8}-1$/)]);
});

test('an empty selection ends the command, and a test with dependsOn is not run without its tasks', async () => {
  const project = JSON.stringify({ targets: { test: { dependsOn: ['generate'] } } });
  const workspace = new TestWorkspace({
    ...script('a', 'true'),
    ...script('b', 'true'),
    'tests/b/project.json': project,
  });
  expect((await workspace.command('nx-ada', ['watch', 'nothing'])).exitCode).toBe(2);
  watching = new Watching(workspace);
  expect(await watching.next()).toEqual({ results: ['PASS a'], text: expect.stringMatching(/ERROR .*dependsOn of b/) });
});

test('a lasting memo keeps what is in use, and forgets the rest', () => {
  const memo = new LastingMemo();
  for (let save = 0; save < 5; save++) {
    expect(remember(memo, 'unchanged', () => save)).toBe(0);
    remember(memo, save, () => save);
    ageMemos();
  }
  expect([0, 1, 2, 3, 4].filter((save) => memo.has(save))).toEqual([4]);
});

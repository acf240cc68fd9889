import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gate, isRunning, until, untilExists } from '../support/waiting.js';
import { scriptTest } from '../support/stand-ins.js';
import { each, TestWorkspace } from '../support/workspace.js';

/** Starts a plain child, one that ignores signals, one in its own session and an orphan, then hangs. */
const family = (file) => `
sleep 300 & echo $! >> '${file}.part'
(trap '' INT TERM HUP; exec sleep 300) & echo $! >> '${file}.part'
setsid sleep 300 & echo $! >> '${file}.part'
(sleep 300 & echo $! >> '${file}.part')
echo $$ >> '${file}.part'; mv '${file}.part' '${file}'; wait`;

async function expectAllEnd(file) {
  const pids = readFileSync(file, 'utf8').trim().split('\n');
  expect(pids).toHaveLength(5);
  await until(() => !pids.some(isRunning), 'every child has ended');
}

test('how a process ends decides the status, and a signalled one never passes', async () => {
  const workspace = new TestWorkspace();
  const pids = join(workspace.base, 'pids');
  workspace.write({
    ...scriptTest('hangs', family(pids), 'timeout: 2'),
    ...scriptTest('polite', "trap 'exit 0' TERM; sleep 300 & wait", 'timeout: 2'),
    ...scriptTest('killed', 'kill -KILL $$'),
    ...scriptTest('crashes', 'kill -SEGV $$'),
    ...scriptTest('floods', 'yes'),
    ...scriptTest('orphan', 'sleep 300 &'),
    ...scriptTest('latin', "printf 'caf\\351'"),
    ...scriptTest('full', 'echo No space left on device; exit 1'),
    'tests/killed/test.opt': 'ALL XFAIL',
  });
  const results = await workspace.run();
  expect(each(results, 'status')).toEqual({
    hangs: 'FAIL',
    polite: 'FAIL',
    killed: 'ERROR',
    crashes: 'FAIL',
    floods: 'FAIL',
    orphan: 'PASS',
    latin: 'FAIL',
    full: 'ERROR',
  });
  expect(results.polite.message).toBe('timeout: run.sh ran for more than 2 s');
  expect(results.floods.message).toContain('limit of 64 MiB');
  await expectAllEnd(pids);
});

test('a test that gets fewer cores than it asked for gets more time', async () => {
  const workspace = new TestWorkspace(scriptTest('wide', 'sleep 300', 'jobs: 4\ntimeout: 1'));
  const { wide } = await workspace.run({ cores: 2, timeoutFactor: 0.5 });
  expect(wide).toMatchObject({ message: expect.stringContaining('more than 1 s'), ran: { cores: 2 } });
});

test.each([
  ['Ctrl-C', (nx) => process.kill(-nx.pid, 'SIGINT'), []],
  ['SIGKILL', (nx) => process.kill(nx.pid, 'SIGKILL'), []],
  ['SIGKILL, forked', (nx) => process.kill(nx.pid, 'SIGKILL'), ['--batch=false']],
])('nothing outlives Nx after %s, and a finished test is not run again', async (_, interrupt, flags) => {
  const workspace = new TestWorkspace();
  const pids = join(workspace.base, 'pids');
  workspace.write({ ...scriptTest('quick', ''), ...scriptTest('slow', `[ -e '${pids}' ] && exit\n${family(pids)}`) });
  const nx = workspace.nx(['run-many', '-t', 'test', '--jobs=2', ...flags], {
    detached: true,
    stdio: 'ignore',
    stdin: undefined,
    all: false,
  });
  await untilExists(pids);
  await untilExists(workspace.path('.nx/cache/terminalOutputs/nx-ada/written'));
  interrupt(nx);
  await nx;
  await expectAllEnd(pids);
  await workspace.command('run-tests');
  expect(workspace.results()).toMatchObject({
    quick: { status: 'PASS', cached: true },
    slow: { status: 'PASS', cached: false },
  });
});

test.each([[[]], [['--batch=false']]])('tests with jobs: 2 never overlap under a budget of 2 %j', async (flags) => {
  const workspace = new TestWorkspace();
  const alone = `mkdir '${workspace.base}/busy' && sleep 0.5 && rmdir '${workspace.base}/busy'`;
  workspace.write({
    ...scriptTest('a', alone, 'jobs: 2'),
    ...scriptTest('b', alone, 'jobs: 2'),
    ...scriptTest('c', alone),
  });
  const { exitCode } = await workspace.nx(['run-many', '-t', 'test', '--parallel=3', ...flags], {
    env: { NX_ADA_JOBS: '2' },
  });
  expect([exitCode, each(workspace.results(), 'status')]).toEqual([0, { a: 'PASS', b: 'PASS', c: 'PASS' }]);
});

test('when the batch worker is killed, each test still gets one true result', async () => {
  const workspace = new TestWorkspace();
  workspace.write({
    ...scriptTest('quick', ''),
    ...scriptTest('slow', `cut -d' ' -f4 /proc/$PPID/stat > '${workspace.base}/worker'; ${gate(workspace.base)}`),
  });
  const nx = workspace.nx(['run-many', '-t', 'test', '--jobs=2']);
  await untilExists(join(workspace.base, 'started'));
  await until(() => existsSync(workspace.path('.nx/cache/terminalOutputs/nx-ada/written')), 'the quick test has ended');
  process.kill(Number(readFileSync(join(workspace.base, 'worker'), 'utf8')), 'SIGKILL');
  expect((await nx).exitCode).toBe(1);
  expect(each(workspace.results(), 'status')).toEqual({ quick: 'PASS', slow: 'ERROR' });
});

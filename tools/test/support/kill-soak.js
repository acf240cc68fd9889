import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { checks, libraryProject, unit, WITH_LIBRARY } from './ada.js';
import { scriptTest } from './stand-ins.js';
import { until } from './waiting.js';
import { each, TestWorkspace } from './workspace.js';

const MODEL = (claim) => `module M use int.Int goal g: forall x. x + ${claim} > x end\n`;
const SESSION = 'tests/model/proof/sessions/model/why3session.xml';

function processesOf({ base }) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/environ`).includes(`SOAK=${base}`);
    } catch {
      return false;
    }
  });
}

/**
 * Edits a workspace, starts a run, a rewrite or an update, and kills it at a random moment, `rounds` times.
 * After each kill no process may be left, the user's files must be whole, and the next run must be right.
 * Returns the faults that it saw, and how many kills came before the run had ended.
 */
export async function killSoak(rounds, seed) {
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr': libraryProject(),
      ...checks('odd', 'A.Value mod 2 = 1', ['A']),
      ...checks('even', 'A.Value mod 2 = 0', ['A']),
      'tests/says/test.out': 'round -1\n',
      'tests/model/test.yaml': 'driver: why3\nreplay: session',
      'tests/model/model.mlw': MODEL(1),
    },
    WITH_LIBRARY,
  );
  workspace.env.SOAK = workspace.base;
  await workspace.command('update-session-test', ['model']);
  const session = workspace.read(SESSION);
  const starts = [
    (options) => workspace.nx(['run-many', '-t', 'test', 'prove'], options),
    (options) => workspace.command('run-tests', ['--rewrite'], options),
    (options) => workspace.command('update-session-test', ['model'], options),
    (options) => workspace.command('run-tests', [], options),
  ];
  const faults = [];
  let interrupted = 0;
  let usualMs = 2000;
  for (let round = 0; round < rounds; round++) {
    const value = Math.floor(random() * 1000);
    const baseline = workspace.read('tests/says/test.out');
    workspace.write({ ...unit('lib/src', 'A', value), ...scriptTest('says', `echo round ${round}`) });
    const run = starts[round % starts.length]({ stdio: 'ignore', stdin: undefined, all: false });
    // `usualMs` is the time of run-tests, and nx needs longer to get as far.
    const latest = usualMs * (round % starts.length === 0 ? 2.5 : 1.2);
    await Promise.race([run, sleep(random() * latest)]);
    run.kill('SIGKILL');
    if ((await run).signal) interrupted++;
    await until(() => processesOf(workspace).length === 0, 'no process is left');

    const isRewritten = workspace.read('tests/says/test.out') === `round ${round}\n`;
    if (!isRewritten && workspace.read('tests/says/test.out') !== baseline)
      faults.push(`${round}: the baseline is damaged`);
    if (workspace.read(SESSION) !== session) faults.push(`${round}: the session is damaged`);
    const { durationMs, all } = await workspace.command('run-tests');
    usualMs = (usualMs + durationMs) / 2;
    const verdict = (passes) => (passes ? 'PASS' : 'FAIL');
    const expected = {
      even: verdict(value % 2 === 0),
      model: 'PASS',
      odd: verdict(value % 2 === 1),
      says: verdict(isRewritten),
    };
    if (JSON.stringify(each(workspace.results(), 'status')) !== JSON.stringify(expected) || !all.includes('Summary'))
      faults.push(`${round}: ${all}`);
  }
  return { faults, interrupted };
}

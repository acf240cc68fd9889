import { readFileSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { TestError, TestFailure } from '../errors.js';
import { writeFile } from '../files/write.js';
import type { Ending, Environment } from '../process/run-process.js';
import type { TestRun } from '../steps/test-run.js';
import { locateKey } from '../suite/test-yaml.js';
import { readEvents, type ProbeEvent } from './events.js';
import type { ExpectedStatus } from './fields.js';
import { recordRoutines, routinesIn } from './routines.js';

export interface Invocation {
  program: string;
  args: readonly string[];
  /** A file of the test. */
  stdin?: string | undefined;
  status?: ExpectedStatus;
  env?: Environment;
  /** Sees the ending before its status is judged. */
  review?: (ending: Ending) => void;
}

function inputOf({ setting: { client, test } }: TestRun, file: string | undefined): Buffer | undefined {
  const input = file === undefined ? undefined : client.files.get(file);
  if (file !== undefined && !input)
    throw new TestError(`${locateKey(test.yaml, ['stdin'])}: stdin: the test has no file ${file}.`);
  return input?.bytes;
}

function requireStatus(run: TestRun, ending: Ending, status: ExpectedStatus = 0): void {
  const { exitCode, signal } = ending;
  if (status === 0) run.requireSuccess(ending);
  // A crash is not the refusal that the test expects.
  if (exitCode === null) throw new TestFailure(`crashed, with ${signal ?? 'a signal'}`);
  if (status === 'nonzero' ? exitCode === 0 : status !== 'compare' && exitCode !== status)
    throw new TestFailure(`exit status ${exitCode}, where ${status === 'nonzero' ? 'another' : status} was expected`);
}

/** Runs a program or a script, and judges how it and the user's programs in it ended. Returns its output. */
export async function runWatched(run: TestRun, invocation: Invocation): Promise<string> {
  const { program, args, stdin, status = 0, env, review } = invocation;
  const eventFile = join(run.setting.tempFolder, `${basename(run.workDir)}.events`);
  const options = {
    input: inputOf(run, stdin),
    env: { ...env, NX_ADA_EVENTS: eventFile },
    anyStatus: true,
    runsOwnCode: true,
  };
  // A test that expects another status is a test of the failure itself.
  const judgesSuites = status === 0 || status === 'compare';
  writeFile(eventFile, '');
  let ending: Ending;
  let events: ProbeEvent[];
  let suites: ReturnType<typeof routinesIn>;
  try {
    ending = await run.exec(program, args, options);
  } finally {
    // After a timeout too, they tell which routine was running.
    events = readEvents(readFileSync(eventFile));
    unlinkSync(eventFile);
    suites = routinesIn(events);
    if (judgesSuites) recordRoutines(run, suites.routines);
  }
  run.refuseMachineFault(ending);
  review?.(ending);
  const { failed = 0, passed = 0 } = run.findings.counts;
  if (failed > 0) throw new TestFailure(`${failed} of ${failed + passed} routines failed`);
  const [death] = events.flatMap(({ kind, fields }) => (kind === 'task' ? fields : []));
  if (death !== undefined) throw new TestFailure(run.mask(death));
  requireStatus(run, ending, status);
  if (judgesSuites && !suites.isComplete) throw new TestFailure('the suite stopped before its end');
  const output = run.text(ending);
  return status === 'compare' ? `${output.replace(/[^\n]$/, '$&\n')}[exit status ${ending.exitCode ?? ''}]\n` : output;
}

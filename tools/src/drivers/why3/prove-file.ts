import { text as readAll } from 'node:stream/consumers';
import { TestError, TestFailure } from '../../errors.js';
import type { Ending } from '../../process/run-process.js';
import { PROVER_MEMORY_MB } from '../../steps/analyse.js';
import { addSolverTime } from '../../steps/proof-findings.js';
import type { TestRun } from '../../steps/test-run.js';
import { why3Command } from '../../steps/why3.js';
import { readAnswers, type GoalAnswer, type Why3Prover } from '../../toolchain/why3.js';
import { Provers } from './provers.js';

/** Steps are the limit that gives the same answer on every machine. This one only ends a prover that counts none. */
export const PROVER_SECONDS = 120;
export const SPLIT = 'split_vc';

export interface Goal extends GoalAnswer {
  provedBy?: Why3Prover;
}

export interface Effort {
  provers: string[];
  steps: number;
}

/** An error at a place in one of the test's own files, whose paths are relative. */
const FAULT_IN_MODEL = /^File "[^/"][^"]*", line [^:]*:\s(?!\s*warning)/im;

/** The error for a Why3 that ended without doing its work. */
export function breakdown({ exitCode, signal, output }: Ending, model: string): TestError {
  const said = output.toString().trim().split('\n').slice(-2).join(' ');
  return new TestError(
    `Why3 ended with ${signal ?? `status ${exitCode ?? ''}`} before it had judged ${model}${said && `: ${said}`}. Check that why3 runs.`,
  );
}

async function ask(run: TestRun, file: string, prover: Why3Prover, steps: number): Promise<GoalAnswer[]> {
  const [program, args] = await why3Command(run, 'prove');
  const limits = [
    '-t',
    String(PROVER_SECONDS),
    '-m',
    String(PROVER_MEMORY_MB),
    ...(steps > 0 ? ['-s', String(steps)] : []),
  ];
  const process = run.converse(
    program,
    [...args, '-P', `${prover.name},${prover.version},`, '-a', SPLIT, '--json', ...limits, `./${file}`],
    { anyStatus: true },
  );
  process.stdin.end();
  const [output, ending] = await Promise.all([readAll(process.stdout), process.finish()]);
  const complaints = ending.output.toString();
  if (ending.exitCode === 1 && FAULT_IN_MODEL.test(complaints)) throw new TestFailure(`Why3 does not accept ${file}`);
  // Status 2 says that some goal is unproved, but it is also that of an OCaml program that crashes halfway.
  const mayBeUnproved = ending.exitCode === 2 && !/^Fatal error/m.test(complaints);
  if (ending.exitCode !== 0 && !mayBeUnproved) throw breakdown(ending, file);
  const answers = readAnswers(output);
  if (mayBeUnproved && answers.every(({ outcome }) => outcome === 'valid')) throw breakdown(ending, file);
  return answers;
}

/** The goals of a file and their places, which one step of any prover is enough to list. */
export async function listGoals(run: TestRun, file: string, { provers }: Effort): Promise<GoalAnswer[]> {
  return ask(run, file, (await Provers.of(run.setting.tools)).any(provers), 1);
}

/** The goals of a file, each with the first prover that proves it. A prover may be absent if the others prove them all. */
export async function proveFile(run: TestRun, file: string, { provers: names, steps }: Effort): Promise<Goal[]> {
  const provers = await Provers.of(run.setting.tools);
  let goals: Goal[] | undefined;
  for (const prover of provers.among(names)) {
    if (goals?.every(({ provedBy }) => provedBy)) break;
    const before: Goal[] = goals ?? [];
    const answers = await ask(run, file, prover, steps);
    addSolverTime(run, answers);
    goals = answers.map((answer, index): Goal => {
      const earlier = before[index];
      if (earlier?.provedBy) return earlier;
      if (answer.outcome === 'valid') return { ...answer, provedBy: prover };
      return earlier?.outcome === 'crashed' ? earlier : answer;
    });
  }
  const absent = names.find((name) => !provers.find(name));
  const open = goals?.find(({ provedBy }) => !provedBy);
  if (absent !== undefined && open) throw provers.lack(absent, `The goal ${open.goal} of ${file} may need it. `);
  return goals ?? [];
}

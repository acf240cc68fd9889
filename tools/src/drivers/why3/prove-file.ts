import { text as readAll } from 'node:stream/consumers';
import { isAbsolute } from 'node:path';
import { TestError } from '../../errors.js';
import { PROVER_MEMORY_MB } from '../../steps/analyse.js';
import { addSolverTime } from '../../steps/proof-findings.js';
import type { TestRun } from '../../steps/test-run.js';
import { why3Command } from '../../steps/why3.js';
import { proverName } from '../../toolchain/gnatprove.js';
import { readAnswers, why3, type GoalAnswer, type Why3Prover } from '../../toolchain/why3.js';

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

export async function installedProver(run: TestRun, name: string): Promise<Why3Prover> {
  const { provers } = (await run.setting.tools.require(why3)).facts;
  const prover = provers[proverName(name)];
  if (prover) return prover;
  throw new TestError(
    `Why3 finds no prover ${name} on PATH. It has: ${Object.keys(provers).join(', ') || 'none'}. Try "apt-get install ${name}".`,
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
  // Status 2 only says that some goal is unproved.
  if (ending.exitCode !== 2) run.requireSuccess(ending);
  const answers = readAnswers(output);
  // With one step, the prover is only there to list the goals.
  if (steps !== 1) addSolverTime(run, answers);
  return answers;
}

/** The goals of a file, each with the first prover that proves it. */
export async function proveFile(run: TestRun, file: string, { provers, steps }: Effort): Promise<Goal[]> {
  let goals: Goal[] | undefined;
  for (const prover of await Promise.all(provers.map((name) => installedProver(run, name)))) {
    if (goals?.every(({ provedBy }) => provedBy)) break;
    const before: Goal[] = goals ?? [];
    goals = (await ask(run, file, prover, steps)).map((answer, index): Goal => {
      const earlier = before[index];
      if (earlier?.provedBy) return earlier;
      if (answer.outcome === 'valid') return { ...answer, provedBy: prover };
      return earlier?.outcome === 'crashed' ? earlier : answer;
    });
  }
  return goals ?? [];
}

/** An unproved goal in the form of gnatprove's messages. */
export function messageFor({ file, line, column, goal, explanation }: Goal, proved: string): string {
  // A goal may come from a theory of the standard library, whose path differs between machines.
  const place =
    file === undefined || isAbsolute(file) ? `${proved}:1:1` : `${file.replace(/^\.\//, '')}:${line}:${column}`;
  return `${place}: medium: ${explanation ?? `goal ${goal}`} might fail`;
}

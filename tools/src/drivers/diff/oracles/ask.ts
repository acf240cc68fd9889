import type { Solver } from '../../../toolchain/z3.js';
import { BITS } from '../symbolic/smt-bits.js';
import { INTEGERS } from '../symbolic/smt-integers.js';
import { assertion, symbolOf, type Encoding } from '../symbolic/smt.js';
import { isConstant, type Term } from '../symbolic/terms.js';

/** Seconds, or Z3's own steps, which give the same answer on every machine. */
export type Budget = { seconds: number } | { steps: number };

/** Values of the inputs, or why there are none. */
export type Answer = bigint[] | 'none' | 'timed out' | 'solver unknown';

/** Nothing if the encoding cannot say the condition. */
export async function askAs(
  encoding: Encoding,
  solver: Solver,
  condition: Term,
  inputs: readonly Term[],
  budget: Budget,
): Promise<Answer | undefined> {
  const free = inputs.filter((input) => !isConstant(input));
  const commands = assertion(condition, free, encoding);
  if (commands === undefined) return undefined;
  const milliseconds = 'seconds' in budget ? Math.min(Math.ceil(budget.seconds * 1000), 2 ** 31 - 1) : undefined;
  const tactic = milliseconds ? `(try-for ${encoding.tactic} ${milliseconds})` : encoding.tactic;
  const steps = 'steps' in budget ? budget.steps : 0;
  // Flattened, a power of a power has exponentially many factors, and no limit of ours stops that work.
  solver.send(`(set-option :rewriter.flat false)(push 1)${commands}`);
  const verdict = await solver.check(`(check-sat-using ${tactic})`, steps);
  let answer: Answer = 'none';
  if (verdict === 'sat') {
    const values = await solver.values(free.map(symbolOf));
    answer = inputs.map((input) =>
      isConstant(input) ? input.low : encoding.fromModel(values[free.indexOf(input)] ?? 0n, input),
    );
  } else if (verdict === 'unknown') {
    const reason = JSON.stringify(await solver.ask('(get-info :reason-unknown)'));
    answer = milliseconds && /timeout|cancel/.test(reason) ? 'timed out' : 'solver unknown';
  }
  solver.send('(pop 1)');
  return answer;
}

/** Each encoding is quick where the other is hopeless, so each gets a short try and then a longer one. */
const SHARES: [Encoding, number][] = [
  [INTEGERS, 0.03],
  [BITS, 0.07],
  [INTEGERS, 0.2],
  [BITS, 1],
];

/** Asks Z3 for inputs that make a condition hold. */
export async function findInputs(
  solver: Solver,
  condition: Term,
  inputs: readonly Term[],
  budget: Budget,
): Promise<Answer> {
  if ('steps' in budget) return (await askAs(BITS, solver, condition, inputs, budget)) ?? 'solver unknown';
  let answer: Answer | undefined;
  let left = 1;
  for (const [encoding, share] of SHARES) {
    answer = await askAs(encoding, solver, condition, inputs, { seconds: budget.seconds * Math.min(share, left) });
    if (answer === 'none' || Array.isArray(answer)) break;
    if (answer) left -= share;
  }
  return answer ?? 'solver unknown';
}

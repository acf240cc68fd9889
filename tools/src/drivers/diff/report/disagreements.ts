import { SIDES } from '../operations/operation.js';
import type { Result } from '../oracles/result.js';
import type { ProgramRun, Runner } from '../oracles/runner.js';
import { isolate, shrinkInputs } from '../oracles/shrink-run.js';
import { showOutcome, showValue, type Value } from '../sides/values.js';

/** Programs whose disagreement is traced to a call. One fault usually shows in many. */
const MAX_TRACED = 50;

export interface Disagreement {
  /** Of the first program that showed it. */
  number: number;
  run: ProgramRun;
}

/** A program written by hand keeps its form. */
export async function shrinkRun(runner: Runner, run: ProgramRun): Promise<ProgramRun> {
  return shrinkInputs(runner, run.program.origin === 'generated' ? await isolate(runner, run) : run);
}

/** One shrunk run for each operation or written program that disagrees. */
export async function findDisagreements(runner: Runner, results: readonly Result[]): Promise<Disagreement[]> {
  const found = new Map<unknown, Disagreement>();
  let traced = 0;
  for (const [index, { difference }] of results.entries()) {
    if (!difference) continue;
    const { origin, operations } = difference.program;
    if (origin === 'generated' && (operations.some((operation) => found.has(operation)) || ++traced > MAX_TRACED))
      continue;
    const run = await shrinkRun(runner, difference);
    let { body } = run.program;
    while (origin !== 'written' && body.kind === 'let') body = body.body;
    const cause = origin !== 'written' && body.kind === 'call' ? body.operation : body;
    if (!found.has(cause)) found.set(cause, { number: index + 1, run });
  }
  return [...found.values()];
}

export function describeRun(run: ProgramRun): Record<'program' | 'inputs' | 'subject' | 'reference', string> {
  const { program } = run;
  const inputs = program.inputs.map(
    ({ name, domain }, index) => `${name} = ${showValue(run.inputs[index] as Value, domain)}`,
  );
  const [subject = '', reference = ''] = SIDES.map((side) => showOutcome(run[side], program.body.domain));
  const unseen = subject === reference && run.verdict === 'differs' ? ' (the images do not show the difference)' : '';
  return { program: program.text, inputs: inputs.join(', '), subject, reference: reference + unseen };
}

export function runLines(run: ProgramRun): string[] {
  const { program, inputs, subject, reference } = describeRun(run);
  return [program + (inputs && ` with ${inputs}`), `  subject:   ${subject}`, `  reference: ${reference}`];
}

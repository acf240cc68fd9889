import { isRuntimeSource } from '../../ada/ali.js';
import { TestError, TestFailure } from '../../errors.js';
import type { Harness } from '../../harness/harness.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import type { WalkOperation } from './operation.js';
import { STEP_MARKS } from './program.js';
import { requestForWalk, type Walk } from './walk.js';

/** A walk that ends in the step that failed. */
export interface Failure {
  operation: WalkOperation;
  walk: Walk;
  outcome: CaseOutcome;
}

/** A message may quote the values, which says nothing about where it comes from. */
const causeOf = ({ outcome: { message } }: Failure): string =>
  /\.ad[sb]:\d/.test(message) ? message : message.replace(/: .*/s, '');

/** Whether two failures seem to have one cause. */
export const isAlike = (a: Failure, b: Failure): boolean => causeOf(a) === causeOf(b);

/** Whether failures of any two operations come from one line of the code under test. */
export function haveOneSource(a: Failure, b: Failure): boolean {
  const [file] = /[\w~-]+\.ad[sb](?=:\d)/.exec(a.outcome.message) ?? [];
  return a === b || (file !== undefined && !isRuntimeSource(file) && isAlike(a, b));
}

/** The marks of the steps that ended, in order. */
export const marksIn = ({ values }: CaseOutcome): string[] => values.filter((value) => /^[A-Z]$/.test(value));

export class WalkRunner {
  private readonly numbers: Map<WalkOperation, number>;

  constructor(
    private readonly harness: Harness,
    operations: readonly WalkOperation[],
    private readonly longest: number,
  ) {
    this.numbers = new Map(operations.map((operation, index) => [operation, index]));
  }

  run(walks: readonly Walk[], verbose = false): Promise<CaseOutcome[]> {
    return this.harness.run(
      walks.map((walk) => requestForWalk(this.numbers, { longest: this.longest, ...walk }, verbose)),
    );
  }
}

/** What fails after the last step, as in a task or a finalization, is laid to the last call that was made. */
export function failureIn(walk: Walk, outcome: CaseOutcome): Failure | undefined {
  if (outcome.ending === 'returned' || outcome.ending === 'unrun') return undefined;
  const marks = marksIn(outcome);
  if (marks.at(-1) === STEP_MARKS.unmade) return undefined;
  const isCall = (mark: string): boolean => mark !== STEP_MARKS.rejected && mark !== STEP_MARKS.skipped;
  const last = marks.length < walk.steps.length ? marks.length : Math.max(0, marks.findLastIndex(isCall));
  const steps = walk.steps.slice(0, last + 1);
  return { operation: steps.at(-1)?.operation as WalkOperation, walk: { ...walk, steps }, outcome };
}

/** Ends the test if a walk stopped before its first call, or while it made an argument. */
export function refuseUnmade({ steps }: Walk, outcome: CaseOutcome): void {
  const marks = marksIn(outcome);
  if (marks.at(-1) === STEP_MARKS.unmade)
    throw new TestError(
      `The arguments of ${steps[marks.length - 1]?.operation.name ?? ''} could not be made: ${outcome.message}`,
    );
  if (outcome.ending === 'raised' && outcome.calls === 0)
    throw new TestFailure(`the declarations of the test did not elaborate: ${outcome.message}`);
}

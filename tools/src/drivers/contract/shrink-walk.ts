import { replayOf } from '../../harness/inputs/choices.js';
import { shrink } from '../../harness/inputs/shrink.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import { failureIn, isAlike, type Failure, type WalkRunner } from './walk-runner.js';
import { recordsIn, tookEffect, type WalkStep, type StepRecord, type Walk } from './walk.js';

const SHRINK_SECONDS = 15;
/** Up to this length, every two steps are tried without, such as a push and the pop that undoes it. */
const MAX_PAIRED = 40;
const WALKS_IN_A_BATCH = 16;

/** A failure with the values of its steps. Each step holds its choices, and no seed. */
export interface Shrunk extends Failure {
  records: StepRecord[];
}

function* shorterThan(steps: readonly WalkStep[]): Generator<WalkStep[]> {
  const last = steps.length - 1;
  for (let size = last; size > 0; size = Math.floor(size / 2))
    for (let start = 0; start + size <= last; start += size) yield steps.toSpliced(start, size);
  for (let first = 0; first < last && last <= MAX_PAIRED; first++)
    for (let second = first + 1; second < last; second++) yield steps.toSpliced(second, 1).toSpliced(first, 1);
}

/** The fewest calls, and the simplest values, with which the same operation fails in the same way. */
export async function shrinkFailure(runner: WalkRunner, failure: Failure): Promise<Shrunk> {
  const deadline = Date.now() + SHRINK_SECONDS * 1000;
  const failing = async (candidates: WalkStep[][], like: Omit<Walk, 'steps'> = { reach: 0 }): Promise<Shrunk[]> => {
    const walks = candidates.map((steps) => ({ ...like, steps }));
    const outcomes: CaseOutcome[] = [];
    // A few at a time, as slow ones would overrun the deadline.
    do outcomes.push(...(await runner.run(walks.slice(outcomes.length, outcomes.length + WALKS_IN_A_BATCH), true)));
    while (outcomes.length < walks.length && Date.now() < deadline);
    return outcomes.flatMap((outcome, index) => {
      const found = failureIn(walks[index] as Walk, outcome);
      if (found?.operation !== failure.operation || !isAlike(found, failure)) return [];
      const records = recordsIn(found.outcome).slice(0, found.walk.steps.length);
      const steps = found.walk.steps.map((step, at) => ({ ...step, ...replayOf(records[at]?.draws ?? []) }));
      const kept = (_: unknown, at: number): boolean => tookEffect(records[at] as StepRecord);
      return [{ ...found, walk: { steps: steps.filter(kept), reach: 0 }, records: records.filter(kept) }];
    });
  };
  const [first] = await failing([failure.walk.steps], failure.walk);
  // Each try of a hang would cost the whole time limit.
  if (!first || failure.outcome.ending === 'hung') return first ?? { ...failure, records: [] };
  let best = first;

  const shorten = async (): Promise<void> => {
    for (let candidates = shorterThan(best.walk.steps); Date.now() < deadline;) {
      const batch: WalkStep[][] = [];
      for (let next; batch.length < WALKS_IN_A_BATCH && !(next = candidates.next()).done;) batch.push(next.value);
      if (batch.length === 0) return;
      const [shortest] = (await failing(batch)).sort((a, b) => a.records.length - b.records.length);
      if (shortest) [best, candidates] = [shortest, shorterThan(shortest.walk.steps)];
    }
  };
  const simplify = async (index: number): Promise<void> => {
    const { walk, records } = best;
    const found = new Map<readonly unknown[], Shrunk>();
    const draws = await shrink(records[index]?.draws ?? [], async (rows) => {
      if (Date.now() > deadline) return undefined;
      const still = await failing(
        rows.map((given) => walk.steps.with(index, { ...(walk.steps[index] as WalkStep), given })),
      );
      return still.flatMap((each) => {
        const own = each.records.length === records.length ? each.records[index]?.draws : undefined;
        if (own) found.set(own, each);
        return own ? [own] : [];
      });
    });
    best = found.get(draws) ?? best;
  };
  for (let before = ''; before !== JSON.stringify(best.outcome.values) && Date.now() < deadline;) {
    before = JSON.stringify(best.outcome.values);
    await shorten();
    for (let index = 0; index < best.records.length; index++) await simplify(index);
  }
  return best;
}

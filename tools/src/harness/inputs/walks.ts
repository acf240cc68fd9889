import type { Random } from './random.js';

/** Calls of one operation in a row. */
export interface Burst<Operation> {
  operation: Operation;
  length: number;
}

/**
 * The order of the calls of one walk. Evenly mixed calls would hover near the empty state, so each walk leaves some
 * operations out, and repeats others in bursts that fill a container, drain it and make it wrap.
 */
export function planWalk<Operation>(
  operations: readonly Operation[],
  steps: number,
  random: Random,
): Burst<Operation>[] {
  const share = random.pick([1, 1, 2, Math.ceil(operations.length / 4)]);
  const some = operations.filter(() => random.below(share) === 0);
  const chosen = some.length > 1 ? some : operations;
  const longest = random.pick([1, 4, 12, Math.ceil(steps / 2)]);
  const bursts: Burst<Operation>[] = [];
  for (let left = operations.length > 0 ? steps : 0; left > 0;) {
    const length = Math.min(left, random.below(2) === 0 ? 1 : 1 + random.below(longest));
    bursts.push({ operation: random.pick(chosen), length });
    left -= length;
  }
  return bursts;
}

import type { Draw } from './choices.js';
import { clamp } from './random.js';

const MAX_CANDIDATES = 50_000;
/** Choices sent in one batch. */
const BATCH_SIZE = 200_000;
const LONGEST_CUT = 8;
/** How far apart two choices may be and still be changed together. */
const REACH = 8;

const abs = (value: bigint): bigint => (value < 0n ? -value : value);
const offsetOf = ({ value, low, high }: Draw): bigint => value - clamp(0n, low, high);

/** Fewer choices first, then those nearer zero, the earliest counting most and the positive before the negative. */
export function compareDraws(left: readonly Draw[], right: readonly Draw[]): number {
  if (left.length !== right.length) return left.length - right.length;
  for (const [index, draw] of left.entries()) {
    const [a, b] = [offsetOf(draw), offsetOf(right[index] ?? draw)];
    if (a !== b) return abs(a) === abs(b) ? (a > b ? -1 : 1) : abs(a) < abs(b) ? -1 : 1;
  }
  return 0;
}

/** The whole way towards zero, half of it, and so on, in ones and in each stride. */
function* stepsFor(draw: Draw, strides: readonly bigint[]): Generator<bigint> {
  for (const stride of [1n, ...strides]) {
    for (let steps = offsetOf(draw) / stride; steps !== 0n; steps /= 2n) yield steps * stride;
  }
}

/** Ways to simplify the choice at `index`. */
function* candidatesAt(draws: readonly Draw[], index: number, strides: readonly bigint[]): Generator<bigint[]> {
  const values = draws.map(({ value }) => value);
  const [value, offset] = [values[index] ?? 0n, offsetOf(draws[index] as Draw)];
  for (let length = 1; length <= LONGEST_CUT && index + length <= values.length; length++) {
    yield values.toSpliced(index, length);
  }
  // The choice may be the length of a list, any item of which can go.
  for (let item = index + 1; offset > 0n && item < values.length && item <= index + Number(offset) * 2; item++) {
    for (const length of [1, 2]) yield values.toSpliced(item, length).with(index, value - 1n);
  }
  for (const step of stepsFor(draws[index] as Draw, strides)) yield values.with(index, value - step);
  if (value < 0n) yield values.with(index, -value);
}

/** Two choices that are tied, as in X = Y or X + Y = 100, can only move together. */
function* pairedCandidatesAt(draws: readonly Draw[], index: number, strides: readonly bigint[]): Generator<bigint[]> {
  const values = draws.map(({ value }) => value);
  for (const [distance, other] of values.slice(index + 1, index + 1 + REACH).entries()) {
    for (const step of stepsFor(draws[index] as Draw, strides)) {
      const moved = values.with(index, (values[index] ?? 0n) - step);
      for (const change of [step, -step]) yield moved.with(index + 1 + distance, other - change);
    }
  }
}

/**
 * The simplest choices found that still fail. `retest` runs candidates with seed 0, and gives the draws of those that
 * fail in the same way, or undefined to stop. A value also moves in `strides`, which keeps its remainders.
 */
export async function shrink(
  draws: readonly Draw[],
  retest: (candidates: bigint[][]) => Promise<Draw[][] | undefined>,
  strides: readonly bigint[] = [],
): Promise<readonly Draw[]> {
  let best = draws;
  let budget = MAX_CANDIDATES;
  const improve = async (candidates: Iterable<bigint[]>): Promise<boolean> => {
    const batch = [];
    for (const candidate of candidates) if (budget-- <= 0 || batch.push(candidate) * best.length > BATCH_SIZE) break;
    budget -= Math.floor((batch.length * best.length) / 100);
    const failing = batch.length > 0 ? await retest(batch) : [];
    if (!failing) budget = 0;
    const [simplest = best] = (failing ?? []).sort(compareDraws);
    const isBetter = compareDraws(simplest, best) < 0;
    if (isBetter) best = simplest;
    return isBetter;
  };
  const pass = async (candidates: typeof candidatesAt): Promise<boolean> => {
    const before = best;
    for (let index = 0; index < best.length && budget > 0;) {
      if (!(await improve(candidates(best, index, strides)))) index++;
    }
    return best !== before;
  };
  while ((await pass(candidatesAt)) || (await pass(pairedCandidatesAt)));
  return best;
}

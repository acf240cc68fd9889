import { clamp, type Random } from './random.js';

/** Tells combinations apart: exactly while there are fewer than this, and well enough for a sample beyond. */
const KEY_PRIME = 2 ** 31 - 1;

/** Of a discrete type, as positions: `T'Pos (T'First)` and `T'Pos (T'Last)`. */
export interface Range {
  low: bigint;
  high: bigint;
}

/** Distinct values to choose from. The first `boundaries` of them lie on an edge. */
export interface Pool<T> {
  values: readonly T[];
  boundaries: number;
}

/** Up to `count` values of a range: its ends, zero and their neighbours, then varied ones. */
export function rangePool({ low, high }: Range, count: number, random: Random): Pool<bigint> {
  const edges = [0n, low, high, 1n, -1n, low + 1n, high - 1n].map((value) => clamp(value, low, high));
  const values = new Set(edges);
  const boundaries = values.size;
  while (values.size < count && values.size <= high - low) {
    values.add(random.below(2) ? random.between(low, high) : random.near(random.pick(edges), low, high));
  }
  return { values: [...values], boundaries };
}

/** The first `count` combinations of positions below `sizes`, the first position changing fastest. */
function* combinations(sizes: readonly number[], count: number): Generator<number[]> {
  const total = sizes.reduce((product, size) => product * size, 1);
  for (let number = 0; number < Math.min(count, total); number++) {
    let rest = number;
    yield sizes.map((size) => {
      const position = rest % size;
      rest = (rest - position) / size;
      return position;
    });
  }
}

export const volumeOf = (ranges: readonly Range[]): number =>
  ranges.reduce((product, { low, high }) => product * Number(high - low + 1n), 1);

/** Every choice of one value from each range. */
export function* pointsOf(ranges: readonly Range[]): Generator<bigint[]> {
  const sizes = ranges.map((range) => volumeOf([range]));
  for (const offsets of combinations(sizes, Infinity))
    yield ranges.map(({ low }, axis) => low + BigInt(offsets[axis] ?? 0));
}

/** Up to `count` distinct choices of one value from each pool: boundaries first, then varied ones. */
export function combine<T>(pools: readonly Pool<T>[], count: number, random: Random): T[][] {
  const sizes = pools.map(({ values }) => values.length);
  const edges = pools.map(({ boundaries }) => Math.max(boundaries, 1));
  const chosen = new Map<number, number[]>();
  const choose = (positions: number[]): void => {
    const key = positions.reduce((sum, position, index) => (sum * (sizes[index] ?? 1) + position) % KEY_PRIME, 0);
    if (chosen.size < count) chosen.set(key, positions);
  };
  if (sizes.includes(0)) return [];
  // Each boundary once, whatever room is left for their combinations.
  for (let step = 0; step < Math.max(...edges); step++) choose(edges.map((size) => step % size));
  const corners = Math.ceil(count / 2);
  if (edges.reduce((product, size) => product * size, 1) <= corners) [...combinations(edges, corners)].forEach(choose);
  else for (let step = 0; step < corners; step++) choose(edges.map((size) => random.below(size)));
  if (sizes.reduce((product, size) => product * size, 1) <= 2 * count) {
    for (const positions of combinations(sizes, Infinity)) choose(positions);
  } else while (chosen.size < count) choose(sizes.map((size) => random.below(size)));
  return [...chosen.values()].map((positions) =>
    positions.map((position, index) => pools[index]?.values[position] as T),
  );
}

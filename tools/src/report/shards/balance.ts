/** A test shorter than this share of an even load is placed greedily, which overshoots by no more than that share. */
const SHORT = 0.1;
/** Each round of the search looks for a split that is this much better. */
const GAIN = 1.02;
/** Counted, not timed, so that every machine stops at the same point. */
const SEARCH_STEPS = 200_000;

/** Puts each length on the shard with the least load so far, and returns those shards. */
function placeGreedily(lengths: readonly number[], loads: number[]): number[] {
  return lengths.map((length) => {
    const shard = loads.indexOf(Math.min(...loads));
    loads[shard] = (loads[shard] ?? 0) + length;
    return shard;
  });
}

function loadsOf(lengths: readonly number[], shards: readonly number[], count: number): number[] {
  const loads = new Array<number>(count).fill(0);
  shards.forEach((shard, index) => (loads[shard] = (loads[shard] ?? 0) + (lengths[index] ?? 0)));
  return loads;
}

/** Greed alone can be a third worse than the best split, so the few long tests are placed by backtracking. */
function placeLong(lengths: readonly number[], count: number, evenLoad: number): number[] {
  let steps = SEARCH_STEPS;
  const fit = (index: number, loads: readonly number[], limit: number): number[] | undefined => {
    const length = lengths[index];
    if (length === undefined) return [];
    for (const [shard, load] of loads.entries()) {
      // Shards with equal loads are interchangeable.
      if (load + length > limit || loads.indexOf(load) < shard || steps-- <= 0) continue;
      const rest = fit(index + 1, loads.with(shard, load + length), limit);
      if (rest) return [shard, ...rest];
    }
    return undefined;
  };
  const empty = (): number[] => loadsOf([], [], count);
  for (let best = placeGreedily(lengths, empty()); ;) {
    const limit = Math.max(...loadsOf(lengths, best, count)) / GAIN;
    const better = limit >= evenLoad && fit(0, empty(), limit);
    if (!better) return best;
    best = better;
  }
}

/**
 * Splits tests into `count` shards of about equal time. The split depends on the names and their seconds alone,
 * not on their order. Tests of equal time are dealt out in turn, by name.
 */
export function splitIntoShards(seconds: ReadonlyMap<string, number>, count: number): string[][] {
  const tests = [...seconds]
    .map(([name, time]) => ({ name, length: Math.max(1, Math.round(time * 1000)) }))
    .sort((a, b) => b.length - a.length || (a.name < b.name ? -1 : 1));
  const lengths = tests.map(({ length }) => length);
  const evenLoad = Math.max(1, lengths.reduce((sum, length) => sum + length, 0) / count);
  const long = lengths.filter((length) => length > SHORT * evenLoad);
  const placed = placeLong(long, count, evenLoad);
  const shardOf = [...placed, ...placeGreedily(lengths.slice(long.length), loadsOf(long, placed, count))];
  return Array.from({ length: count }, (_, shard) =>
    tests.flatMap(({ name }, index) => (shardOf[index] === shard ? [name] : [])),
  );
}

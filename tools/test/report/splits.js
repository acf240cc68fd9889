import { splitIntoShards } from '#src/report/shards/balance.js';

export const named = (times) => new Map(times.map((time, index) => [`t${index}`, time]));

/** The time of the slowest shard in our split. */
export function slowestOf(times, count) {
  const seconds = named(times);
  const sum = (names) => names.reduce((total, name) => total + seconds.get(name), 0);
  return Math.max(...splitIntoShards(seconds, count).map(sum));
}

/** The time of the slowest shard in the best split, found by trying every one. */
export function bestSlowest([time, ...rest], count, loads = new Array(count).fill(0)) {
  if (time === undefined) return Math.max(...loads);
  const tries = loads.flatMap((load, shard) => (loads.indexOf(load) < shard ? [] : [loads.with(shard, load + time)]));
  return Math.min(...tries.map((next) => bestSlowest(rest, count, next)));
}

// How far the slowest shard is from the best possible split. Usage: node tools/bench/shards.js
import fc from 'fast-check';
import { splitIntoShards } from '#src/report/shards/balance.js';
import { bestSlowest, slowestOf } from '../test/report/splits.js';

const SHARDS = 3;
// From 0.1 s to 10 min, evenly on a log scale: a few proofs outweigh many short programs.
const time = fc.integer({ min: 0, max: 1000 }).map((step) => 0.1 * 6000 ** (step / 1000));
const similar = fc.integer({ min: 5, max: 15 });

for (const [label, length, each, runs] of [
  ['7 similar tests', 7, similar, 1000],
  ['12 mixed tests', 12, time, 200],
  ['100 mixed tests', 100, time, 200],
  ['4000 mixed tests', 4000, time, 5],
]) {
  const suites = fc.sample(fc.noBias(fc.array(each, { minLength: length, maxLength: length })), {
    seed: 1,
    numRuns: runs,
  });
  const excess = suites.map((times) => {
    // Too many to try every split: none can beat an even share, or the longest test.
    const best = length <= 12 ? bestSlowest(times, SHARDS) : Math.max(times.reduce((a, b) => a + b) / SHARDS, ...times);
    const dealt = splitIntoShards(new Map(times.map((_, index) => [String(index), 1])), SHARDS);
    const blind = Math.max(...dealt.map((names) => names.reduce((sum, name) => sum + times[name], 0)));
    return [slowestOf(times, SHARDS) / best, blind / best];
  });
  const worst = (column) => `${(100 * Math.max(...excess.map((row) => row[column] - 1))).toFixed(1)}%`;
  console.log(`${label}, worst of ${runs} suites: ${worst(0)} over the best with durations, ${worst(1)} without`);
}

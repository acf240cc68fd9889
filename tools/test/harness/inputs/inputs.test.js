import fc from 'fast-check';
import { sampleScalars } from '#src/harness/inputs/choices.js';
import { everyChoice } from '#src/harness/inputs/exhaust.js';
import { clamp, Random } from '#src/harness/inputs/random.js';
import { shrink } from '#src/harness/inputs/shrink.js';

/** The draws of a generator of lists: a length, then the items. */
function listDraws(given, longest, low, high) {
  const draw = (place, from, to) => ({ value: clamp(given[place] ?? 0n, from, to), low: from, high: to });
  const length = draw(0, 0n, longest);
  return [length, ...Array.from({ length: Number(length.value) }, (_, item) => draw(item + 1, low, high))];
}

const valuesOf = (draws) => draws.map(({ value }) => value);

test('scalars are distinct, within their ranges, and take in both ends of each', () => {
  const range = fc
    .tuple(fc.bigInt(), fc.oneof(fc.bigInt(0n, 5n), fc.bigInt(0n, 2n ** 100n)))
    .map(([low, span]) => ({ low, high: low + span }));
  const check = (ranges, seed) => {
    const rows = sampleScalars(ranges, 50, new Random(seed));
    const total = ranges.reduce((product, { low, high }) => product * Number(high - low + 1n), 1);
    expect(new Set(rows.map(String)).size).toBe(Math.min(50, total));
    ranges.forEach(({ low, high }, axis) => {
      const column = rows.map((row) => row[axis]).sort((a, b) => (a < b ? -1 : 1));
      expect([column[0], column.at(-1)]).toEqual([low, high]);
    });
  };
  fc.assert(fc.property(fc.array(range, { maxLength: 4 }), fc.nat(), check), { seed: 1 });
});

test('a list shrinks to the one least item that fails', async () => {
  const make = (given) => listDraws(given, 20n, -(10n ** 9n), 10n ** 9n);
  const items = fc.array(fc.bigInt(-(10n ** 9n), 10n ** 9n), { maxLength: 9 });
  const check = async (before, after, limit) => {
    const fails = (draws) => valuesOf(draws.slice(1)).some((item) => item >= limit);
    const start = make([BigInt(before.length + after.length + 1), ...before, 10n ** 9n, ...after]);
    expect(valuesOf(await shrink(start, async (all) => all.map(make).filter(fails)))).toEqual([1n, limit]);
  };
  await fc.assert(fc.asyncProperty(items, items, fc.bigInt(1n, 10n ** 9n), check), { seed: 1, numRuns: 20 });
});

test('every list is made exactly once, unless there are too many', async () => {
  const draw = async (starts) => starts.map((given) => listDraws(given, 3n, -1n, 1n));
  const lists = (await everyChoice([[]], draw, 40)).map(String);
  expect([lists.length, new Set(lists).size]).toEqual([1 + 3 + 9 + 27, 40]);
  expect(await everyChoice([[]], draw, 39)).toBeUndefined();
});

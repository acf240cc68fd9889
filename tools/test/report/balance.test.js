import fc from 'fast-check';
import { splitIntoShards } from '#src/report/shards/balance.js';
import { bestSlowest, named, slowestOf } from './splits.js';

test('every test is in exactly one shard, whatever the order that it is given in', () => {
  const times = fc.array(fc.oneof(fc.constantFrom(0, 1), fc.double({ min: 0, max: 5000, noNaN: true })), {
    size: 'medium',
  });
  fc.assert(
    fc.property(times, fc.integer({ min: 1, max: 12 }), (given, count) => {
      const shards = splitIntoShards(named(given), count);
      expect(shards).toHaveLength(count);
      expect(shards.flat().sort()).toEqual([...named(given).keys()].sort());
      expect(splitIntoShards(new Map([...named(given)].reverse()), count)).toEqual(shards);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('the slowest shard is within 15% of the best possible', () => {
  const times = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1, maxLength: 9 });
  fc.assert(
    fc.property(times, fc.integer({ min: 2, max: 4 }), (given, count) => {
      expect(slowestOf(given, count)).toBeLessThanOrEqual(1.15 * bestSlowest(given, count));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test.each([2, 3, 8])('it finds the best split into %i where longest-first does worst', (count) => {
  const pairs = Array.from({ length: count }, (_, index) => [count + index, count + index]);
  expect(slowestOf([...pairs.flat(), count], count)).toBe(3 * count);
});

test('tests of equal time are dealt out evenly', () => {
  expect(splitIntoShards(named(new Array(4000).fill(1)), 3).map(({ length }) => length)).toEqual([1334, 1333, 1333]);
});

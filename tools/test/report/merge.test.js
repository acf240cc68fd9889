import { join } from 'node:path';
import { readDurations } from '#src/report/shards/durations.js';
import { mergeShards } from '#src/report/shards/merge.js';
import { readShards, writeShard } from '#src/report/shards/shard-file.js';
import { tempFolder } from '../support/folders.js';
import { result } from './results.js';

const suite = ['a', 'b', 'c'].map((name) => [name, 'digest']);
const shard = (index, own, more) => ({
  index,
  count: 2,
  suite,
  own,
  results: own.map((name) => result(name)),
  problems: [],
  hasCoverage: false,
  ...more,
});

function merged(...shards) {
  const folder = tempFolder();
  shards.forEach((each, position) => writeShard(join(folder, `artifact-${position}/out`), each));
  return mergeShards(readShards([folder]));
}

test('the shards of one run merge, and each result knows its shard', () => {
  expect(merged(shard(1, ['a', 'c']), shard(2, ['b']))).toMatchObject({
    problems: [],
    results: [{ shard: 1 }, { shard: 1 }, { name: 'b', shard: 2 }],
  });
});

test.each([
  ['a missing shard', [], 'Shard 2/2 is missing'],
  ['a shard twice', [shard(2, ['b']), shard(2, ['b'])], 'Shard 2/2 is there more than once'],
  ['another count', [shard(2, ['b']), shard(3, [], { count: 3 })], 'is one of 3 shards'],
  ['other sources', [shard(2, ['b'], { suite: suite.with(2, ['c', 'edited']) })], 'they differ on c.'],
  ['another selection', [shard(2, ['b'], { suite: suite.slice(1) })], 'they differ on a.'],
  ["a shard's own problem", [shard(2, ['b'], { problems: ['z3 is not on PATH'] })], 'z3 is not on PATH'],
  ['another split', [shard(2, ['c'])], 'left out or repeated b, c.'],
])('%s is a problem', (_, others, problem) => {
  expect(merged(shard(1, ['a', 'c']), ...others).problems).toEqual([expect.stringContaining(problem)]);
});

test('no shard, or a damaged one, is refused', () => {
  expect(() => readShards([tempFolder()])).toThrow('There is no shard-K-of-N.json');
  expect(() => readShards([tempFolder({ 'shard-1-of-1.json': '{"vers' })])).toThrow(/shard-1-of-1.json: .*JSON/);
  expect(() => readShards([tempFolder({ 'shard-1-of-1.json': '{"version":9}' })])).toThrow(/json: version: /);
});

test('a test with no recorded time counts as average', () => {
  const tests = Object.entries({ a: 1, b: 5, skipped: 0 }).map(([name, seconds]) => ({ name, seconds }));
  const folder = tempFolder({ good: `\ufeff${JSON.stringify({ tests })}\r\n`, bad: '{"tests":[{"name":"a"}]}' });
  expect(['a', 'b', 'skipped', 'new'].map(readDurations(join(folder, 'good')))).toEqual([1, 5, 3, 3]);
  expect(() => readDurations(join(folder, 'bad'))).toThrow('bad: tests.0.seconds: ');
  expect(() => readDurations(join(folder, 'none'))).toThrow('none: there is no such file');
});

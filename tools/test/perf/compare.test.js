import fc from 'fast-check';
import { UsageError } from '#src/errors.js';
import { readPerfReport } from '#src/perf/benchmark-series.js';
import { comparisonText } from '#src/perf/comparison-text.js';
import { compare, fewestRounds, precedence } from '#src/perf/compare.js';
import { selectNames } from '#src/perf/selection.js';
import { tempFolder, writeFiles } from '../support/folders.js';
import { TestWorkspace } from '../support/workspace.js';

/** 60 rounds, of which about half share the core and are up to 1.6 times as slow. */
function noisy(seed, cost) {
  const draws = fc.sample(fc.noBias(fc.tuple(fc.boolean(), fc.nat(1000))), { seed, numRuns: 60 });
  const samples = draws.map(([isShared, noise]) => cost * (isShared ? 1.2 + noise / 2500 : 1 + noise / 50_000));
  return [{ name: 'b', measure: 'benchmark', samples, nanosecondsPerUnit: 1 }];
}

test('one-sided noise neither hides 10% nor passes for it, and the interval holds the truth', () => {
  const rows = (cost) =>
    Array.from({ length: 200 }, (_, seed) => compare(noisy(seed, 100), noisy(seed + 1000, cost), 0.05).rows[0]);
  expect(new Set(rows(100).map(({ verdict }) => verdict))).toEqual(new Set(['same']));
  expect(new Set(rows(110).map(({ verdict }) => verdict))).toEqual(new Set(['slower']));
  expect(rows(110).filter(({ low, high }) => low <= 1.1 && 1.1 <= high).length).toBeGreaterThanOrEqual(185);
});

test('a side that never had the core to itself is not called slower', () => {
  const side = (cost, crowding) => noisy(1, cost).map((series) => ({ ...series, crowding: [crowding] }));
  expect(compare(side(100, 10), side(130, 14), 0.05).rows[0].verdict).toBe('unsure');
  expect(compare(side(100, 10), side(130, 10), 0.05).rows[0].verdict).toBe('slower');
});

test('the rank that bounds the interval follows from the rounds and the risk', () => {
  // 4 of 4 come first in 1 of 70 orders, and 3 of 3 in 1 of 20.
  expect([precedence(4, 4, 0.025), precedence(3, 3, 0.025), precedence(100, 100, 0.025)]).toEqual([4, undefined, 6]);
  expect([1, 85, 86].map(fewestRounds)).toEqual([4, 7, 8]);
});

test('perf compare lists ratios and lone rows, and its status tells a regression from bad input', async () => {
  const row = (name, cycles, rounds = 10) => `g,t,${name},2,${Array(rounds).fill(cycles).join(' ')},5`;
  const csv = (...rows) => ['group,test,benchmark,cycles_per_ns,round_cycles,round_crowding', ...rows].join('\r\n');
  const workspace = new TestWorkspace({
    'a.csv': `\ufeff${csv(row('x', 100), row('y', 100), row('gone', 1))}`,
    'b.csv': csv(row('x', 400), row('y', 100), row('fresh', 1)),
    'few.csv': csv(row('x', 400, 1)),
    'apart.csv': csv(row('z', 1)),
    'bad.csv': csv(row('x', 'NaN')),
  });
  const run = (...args) => workspace.command('nx-ada', ['perf', 'compare', 'a.csv', ...args]);
  const { exitCode, stdout } = await run('b.csv');
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^SLOWER +4\.000 +4\.000 to 4\.000 +50 ns +200 ns +benchmark {2}g \/ t \/ x$/m);
  expect(stdout).toContain('Only in the base: benchmark g / t / gone\nOnly in the new: benchmark g / t / fresh');
  expect(stdout).toContain('best 1.000, worst 4.000, geometric mean 2.000');
  expect((await run('b.csv', '--threshold=400')).exitCode).toBe(0);
  const refusals = { 'few.csv': 'too few rounds', 'apart.csv': 'nothing was compared', 'bad.csv': 'found "NaN"' };
  for (const [file, message] of Object.entries(refusals))
    expect(await run(file)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
});

test('any report is refused by name, or compares with itself in plain text', () => {
  const folder = tempFolder();
  const name = fc.constantFrom('a', 'b', '"x,""y"', '\x1b[2J', '"\nSLOWER"', '"', '');
  const figures = fc.constantFrom('1', '2 3', '4 4 4 4 4', '1e-320', '1e308 1', '0', '-1', 'x', '', '1,2');
  const rows = fc.array(fc.tuple(name, name, name, figures, figures, figures), { maxLength: 2 });
  let accepted = 0;
  const property = fc.property(rows, (chosen) => {
    const lines = ['group,test,benchmark,cycles_per_ns,round_cycles,round_crowding', ...chosen];
    writeFiles(folder, { 'r.csv': lines.join('\n') });
    let series;
    try {
      series = readPerfReport(`${folder}/r.csv`);
    } catch (error) {
      return error instanceof UsageError && error.message.includes('r.csv: ');
    }
    accepted += series.length;
    return !/NaN|^SLOWER/m.test(comparisonText(compare(series, series, 0.05)).replaceAll('\x1b', 'NaN'));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
  expect(accepted).toBeGreaterThan(20);
});

test('a selection is applied from left to right', () => {
  const select = (...words) => [...selectNames(['a__x', 'a__y', 'ab', 'C'], words)];
  expect(select('ALL', '~a', 'a/y', 'c')).toEqual(['ab', 'C', 'a__y']);
  expect(() => select('~a')).toThrow('No test is selected');
  expect(() => select('a__z')).toThrow('The nearest is a__x');
});

import type { DetailTable } from './result.js';

/** The first ten are the bl:mp runner's. The last two hold one figure for each round, and decide comparisons. */
export const BENCHMARK_COLUMNS = [
  'group',
  'test',
  'benchmark',
  'iterations',
  'ops_per_iteration',
  'cycles_per_ns',
  'mean_ns',
  'stddev_ns',
  'min_ns',
  'max_ns',
  'round_cycles',
  'round_crowding',
] as const;

export type BenchmarkRow = Record<(typeof BENCHMARK_COLUMNS)[number], string>;

export function benchmarkTable(rows: readonly BenchmarkRow[]): DetailTable {
  const columns = [...BENCHMARK_COLUMNS];
  return { title: 'Benchmarks', columns, rows: rows.map((row) => ({ cells: columns.map((column) => row[column]) })) };
}

export function durationText(nanoseconds: number): string {
  const units = ['ns', 'µs', 'ms', 's'];
  const step = Math.max(0, Math.min(Math.floor(Math.log10(nanoseconds) / 3), units.length - 1));
  return `${Number((nanoseconds / 1000 ** step).toPrecision(4))} ${units[step] ?? ''}`;
}

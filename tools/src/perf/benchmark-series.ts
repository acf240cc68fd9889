import { parse } from 'csv-parse/sync';
import { messageOf, UsageError } from '../errors.js';
import { decodeText, readIfPresent } from '../files/read.js';
import type { BenchmarkRow } from '../report/benchmarks.js';
import type { Series } from './compare.js';

export function benchmarkSeries(row: Partial<BenchmarkRow>): Series {
  const cell = (column: keyof BenchmarkRow): string => {
    const text = row[column];
    if (text === undefined) throw new Error(`it has no column ${column}`);
    return text;
  };
  const name = [cell('group'), cell('test'), cell('benchmark')].join(' / ').replaceAll('\n', ' ');
  const figures = (column: keyof BenchmarkRow): number[] =>
    cell(column)
      .split(' ')
      .map((text) => {
        if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
        throw new Error(`${name}: ${column}: expected numbers above 0, but found "${text}"`);
      });
  return {
    name,
    measure: 'benchmark',
    samples: figures('round_cycles'),
    crowding: figures('round_crowding'),
    nanosecondsPerUnit: 1 / (figures('cycles_per_ns')[0] ?? NaN),
  };
}

export function readPerfReport(file: string): Series[] {
  try {
    const bytes = readIfPresent(file);
    if (!bytes) throw new Error('there is no such file');
    const rows = parse<Partial<BenchmarkRow>>(decodeText(bytes, 'it'), { columns: true, skip_empty_lines: true });
    const series = rows.map(benchmarkSeries);
    const names = new Set<string>();
    const repeated = series.find(({ name }) => names.size === names.add(name).size);
    if (repeated) throw new Error(`it has two rows for ${repeated.name}`);
    return series;
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}. Write a report with "run-tests --perf-report=FILE".`);
  }
}

import { resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { messageOf } from '../../errors.js';
import { replaceUserFile } from '../../files/write.js';
import { BENCHMARK_COLUMNS, benchmarksOf } from '../../report/benchmarks.js';
import type { TestResult } from '../../report/result.js';

type Flags = Record<string, string[] | undefined>;

/** Each group can only skip itself. That all of them did is known at the end. */
function refuseEmptySelection(results: readonly TestResult[], flags: Flags): string[] {
  const given = ['filter', 'test', 'group'].flatMap((name) => (flags[name] ?? []).map((value) => `--${name}=${value}`));
  const isEmpty = given.length > 0 && results.length > 0 && results.every(({ status }) => status === 'SKIP');
  return isEmpty ? [`No main of an expect test is selected by ${given.join(' ')}, so none was checked.`] : [];
}

function writePerfReport(results: readonly TestResult[], file: string, folder: string): string[] {
  // Nx gives this to a flag that lacks its value.
  if (file === 'true') return ['--perf-report needs a file name, as in --perf-report=new.csv.'];
  const rows = results.flatMap(benchmarksOf);
  if (rows.length === 0) return [`No benchmark ran to its end, so ${file} was not written.`];
  try {
    const columns = [...BENCHMARK_COLUMNS];
    replaceUserFile(resolve(folder, file), stringify(rows, { header: true, columns, escape_formulas: true }));
    return [];
  } catch (error) {
    return [`${file} could not be written: ${messageOf(error)}`];
  }
}

/** Writes the one report that all groups share, and returns the reasons to fail the run. */
export function conclude(results: readonly TestResult[], flags: Flags, folder: string): string[] {
  const file = flags['perf-report']?.at(-1);
  return [...refuseEmptySelection(results, flags), ...(file ? writePerfReport(results, file, folder) : [])];
}

import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { messageOf } from '../../errors.js';
import { statIfPresent } from '../../files/read.js';
import { replaceUserFile } from '../../files/write.js';
import { BENCHMARK_COLUMNS } from '../../report/benchmarks.js';
import type { TestResult } from '../../report/result.js';
import { isNamed } from './group.js';
import { mainName } from './options.js';

type Flags = Record<string, string[] | undefined>;

/** Each group can only skip itself. That all of them did is known at the end. */
function refuseEmptySelection(results: readonly TestResult[], flags: Flags): string[] {
  const given = ['filter', 'test', 'group'].flatMap((name) => (flags[name] ?? []).map((value) => `--${name}=${value}`));
  const isEmpty = given.length > 0 && results.length > 0 && results.every(({ status }) => status === 'SKIP');
  return isEmpty ? [`No main of an expect test is selected by ${given.join(' ')}, so none was checked.`] : [];
}

/** A slip in one name must not hide behind the others. */
function refuseUnknownNames(results: readonly TestResult[], { test = [], group = [] }: Flags): string[] {
  if (results.length === 0) return [];
  const mains = new Set(results.flatMap((result) => result.mains ?? []).map(mainName));
  return [
    ...test.filter((name) => !mains.has(mainName(name))).map((name) => `--test=${name} names no main`),
    ...group
      .filter((name) => !results.some((each) => isNamed(each, name)))
      .map((name) => `--group=${name} names no group`),
  ].map((problem) => `${problem} of this run, so it was not checked.`);
}

/** Nothing, an empty file or an earlier report. */
function isReplaceable(path: string): boolean {
  const stats = statIfPresent(path);
  return !stats || (stats.isFile() && (stats.size === 0 || readFileSync(path).includes('round_cycles')));
}

/** The one report that all groups share. */
export function writePerfReport(results: readonly TestResult[], file: string, folder: string): string[] {
  // Nx gives this to a flag that lacks its value.
  if (file === 'true') return ['--perf-report needs a file name, as in --perf-report=new.csv.'];
  const rows = results.flatMap(({ benchmarks = [] }) => benchmarks);
  if (rows.length === 0) return [`No benchmark ran to its end, so ${file} was not written.`];
  try {
    const path = resolve(folder, file);
    if (!isReplaceable(path))
      return [`${file} is not a performance report, so it was not replaced. Name another file.`];
    const columns = [...BENCHMARK_COLUMNS];
    replaceUserFile(path, stringify(rows, { header: true, columns, escape_formulas: true }));
    return [];
  } catch (error) {
    return [`${file} could not be written: ${messageOf(error)}`];
  }
}

export function review(results: readonly TestResult[], flags: Flags): string[] {
  const unknown = refuseUnknownNames(results, flags);
  return unknown.length > 0 ? unknown : refuseEmptySelection(results, flags);
}

import { join } from 'node:path';
import { writeAtomically } from '../files/write.js';
import type { TestResult } from './result.js';

export const RESULTS_VERSION = 1;

/** Writes the files that every run leaves in its output folder. `results` are sorted by name. */
export function writeReports(folder: string, results: readonly TestResult[]): void {
  const tests = results.map(({ name, driver, status, message, cached, seconds, counts }) => ({
    name,
    driver,
    status,
    message,
    cached,
    seconds,
    counts,
  }));
  writeAtomically(join(folder, 'results.json'), `${JSON.stringify({ version: RESULTS_VERSION, tests }, null, 2)}\n`);
}

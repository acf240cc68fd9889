import { dirname, join } from 'node:path';
import { writeAtomically } from '../files/write.js';
import { junitXml } from './junit.js';
import { runPage } from './page/run-page.js';
import type { TestResult } from './result.js';
import { withBoundedText, type RunFacts } from './run-report.js';
import { sarifLog } from './sarif.js';

export const RESULTS_VERSION = 1;
export const PAGE_FILE = 'report.html';

/** Writes the files that every run leaves in its output folder. `results` are sorted by name. */
export function writeReports(
  folder: string,
  results: readonly TestResult[],
  facts: RunFacts = { root: dirname(folder), problems: [] },
): void {
  const tests = results.map(({ name, driver, status, message, cached, seconds, counts }) => ({
    name,
    driver,
    status,
    message,
    cached,
    seconds,
    counts,
  }));
  const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;
  const bounded = withBoundedText(results);
  writeAtomically(join(folder, 'results.json'), json({ version: RESULTS_VERSION, tests }));
  writeAtomically(join(folder, 'junit.xml'), junitXml(bounded, facts.problems));
  writeAtomically(join(folder, 'unproved.sarif'), json(sarifLog(results, facts)));
  writeAtomically(join(folder, PAGE_FILE), runPage(bounded, facts));
}

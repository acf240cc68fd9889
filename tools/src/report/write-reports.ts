import { join } from 'node:path';
import { jsonText, remove, writeAtomically } from '../files/write.js';
import { junitXml } from './junit.js';
import { runPage } from './page/run-page.js';
import type { TestResult } from './result.js';
import { withBoundedText, type RunFacts } from './run-report.js';
import { sarifLog } from './sarif.js';

const RESULTS_VERSION = 1;
export const PAGE_FILE = 'report.html';
const JUNIT_FILE = 'junit.xml';
const SARIF_FILE = 'unproved.sarif';

/** Keeps the last run's reports from being published for a run that dies. results.json stays, for `--skip-passed`. */
export function forgetReports(folder: string): void {
  for (const name of [PAGE_FILE, JUNIT_FILE, SARIF_FILE]) remove(join(folder, name));
}

/** Writes the files that every run leaves in its output folder. `results` are sorted by name. */
export function writeReports(folder: string, results: readonly TestResult[], facts: RunFacts): void {
  const tests = results.map(({ name, driver, status, message, cached, seconds, counts }) => ({
    name,
    driver,
    status,
    message,
    cached,
    seconds,
    counts,
  }));
  const bounded = withBoundedText(results);
  writeAtomically(join(folder, 'results.json'), jsonText({ version: RESULTS_VERSION, tests }));
  writeAtomically(join(folder, JUNIT_FILE), junitXml(bounded, facts.problems));
  writeAtomically(join(folder, SARIF_FILE), jsonText(sarifLog(results, facts)));
  writeAtomically(join(folder, PAGE_FILE), runPage(bounded, facts));
}

import { closeSync, copyFileSync, existsSync, mkdirSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../errors.js';
import { namesIn, readJsonIfSound, statIfPresent } from '../files/read.js';
import { jsonText, remove, writeAtomically } from '../files/write.js';
import { junitXml } from './junit.js';
import { runPage } from './page/run-page.js';
import type { TestResult } from './result.js';
import { withBoundedText, type RunFacts } from './run-report.js';
import { sarifLog } from './sarif.js';

const RESULTS_VERSION = 1;
export const PAGE_FILE = 'report.html';
const RESULTS_FILE = 'results.json';
/** For `--skip-passed`, which must outlast a run that stops early. */
const LAST_STATUSES = '.nx-ada-statuses.json';
const HEAD_BYTES = 2048;

/** Each report, with what the start of one that we wrote holds. */
const REPORTS = {
  [RESULTS_FILE]: /^\{\s*"version": \d+,\s*"(madeAt|tests)":/,
  'junit.xml': /<testsuites name="nx-ada"/,
  'unproved.sarif': /"name": "nx-ada"/,
  [PAGE_FILE]: /<title>nx-ada run<\/title>/,
};

function isOurs(path: string, sign: RegExp): boolean {
  const stats = statIfPresent(path);
  if (!stats?.isFile()) return false;
  const head = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(path, 'r');
  readSync(descriptor, head);
  closeSync(descriptor);
  return stats.size === 0 || sign.test(head.toString());
}

/** Removes the reports of an earlier run, so that they cannot be published for this one. With `aside`, they move there. */
export function clearReports(folder: string, aside?: string): void {
  for (const [name, sign] of Object.entries(REPORTS)) {
    if (!isOurs(join(folder, name), sign)) continue;
    if (aside !== undefined) {
      mkdirSync(aside, { recursive: true });
      copyFileSync(join(folder, name), join(aside, name));
    }
    remove(join(folder, name));
  }
}

/** Puts back what `clearReports` moved aside, unless the folder has gone or another run has written its own since. */
export function restoreReports(folder: string, aside: string): void {
  if (!existsSync(folder)) return;
  for (const name of namesIn(aside))
    if (!existsSync(join(folder, name))) copyFileSync(join(aside, name), join(folder, name));
}

export function refuseOthersReports(folder: string): void {
  const others = Object.entries(REPORTS).flatMap(([name, sign]) =>
    existsSync(join(folder, name)) && !isOurs(join(folder, name), sign) ? name : [],
  );
  if (others.length === 0) return;
  throw new UsageError(
    `nx-ada did not write ${others.join(', ')} in ${folder}, so it does not replace that. Move it away, ` +
      'or name another folder for the reports with --output-dir or NX_ADA_OUTPUT_DIR.',
  );
}

/** The statuses of the last run that ended in a folder. */
export function lastStatuses(folder: string): Pick<TestResult, 'name' | 'status'>[] {
  const last = readJsonIfSound(join(folder, RESULTS_FILE)) ?? readJsonIfSound(join(folder, LAST_STATUSES));
  return (last as { tests?: ReturnType<typeof lastStatuses> } | undefined)?.tests ?? [];
}

/** Writes the files that every run leaves in its output folder. `results` are sorted by name. */
export function writeReports(folder: string, results: readonly TestResult[], facts: RunFacts): void {
  const tests = results.map(({ name, driver, status, message, cached, seconds, counts, routines, ran }) => ({
    name,
    driver,
    status,
    message,
    cached,
    seconds,
    counts,
    routines,
    subprograms: ran?.subprograms,
  }));
  const bounded = withBoundedText(results);
  const contents: Record<keyof typeof REPORTS, string> = {
    [RESULTS_FILE]: jsonText({ version: RESULTS_VERSION, ...facts.stamp, tests }),
    'junit.xml': junitXml(bounded, facts),
    'unproved.sarif': jsonText(sarifLog(results, facts)),
    [PAGE_FILE]: runPage(bounded, facts),
  };
  refuseOthersReports(folder);
  for (const [name, content] of Object.entries(contents)) writeAtomically(join(folder, name), content);
  writeAtomically(
    join(folder, LAST_STATUSES),
    JSON.stringify({ tests: tests.map(({ name, status }) => ({ name, status })) }),
  );
}

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { FileResult, MutantStatus, MutationTestResult } from 'mutation-testing-report-schema/api';
import { UsageError } from '../errors.js';
import { remember } from '../files/memo.js';
import { readJsonIfSound, statIfPresent } from '../files/read.js';
import { remove, writeAtomically } from '../files/write.js';
import { dataElement, htmlPage } from '../report/page/shell.js';
import type { Stamp } from '../report/stamp.js';
import { positionOf, readable, type Fate } from './mutant.js';

const FRAMEWORK = 'nx-ada';
const VIEWER = `<mutation-test-report-app title-postfix="${FRAMEWORK}"></mutation-test-report-app>`;
const JSON_FILE = 'mutation.json';
const PAGE_FILE = 'mutation.html';

/** Stryker gives its reports the same names, so ours are known by their content. */
const IS_OURS: Record<string, (path: string) => boolean> = {
  [JSON_FILE]: (path) => (readJsonIfSound(path) as MutationTestResult | undefined)?.framework?.name === FRAMEWORK,
  [PAGE_FILE]: (path) => readFileSync(path).includes(VIEWER),
};

const STANDARD_STATUS: Record<Fate['status'], MutantStatus> = {
  caught: 'Killed',
  'timed out': 'Timeout',
  survived: 'Survived',
  'not reached': 'NoCoverage',
  unbuildable: 'CompileError',
  'not judged': 'RuntimeError',
};

/** In the format of the mutation-testing-report-schema project, which Stryker and others share. */
function standardReport(fates: readonly Fate[]): MutationTestResult {
  const files = new Map<string, FileResult>();
  for (const [index, { mutant, status, by, message, reachedBy, testsRun, seconds }] of fates.entries()) {
    const [{ source, start, end, replacement }] = mutant.edits;
    remember(files, source.label, () => ({ language: 'ada', source: readable(source.text), mutants: [] })).mutants.push(
      {
        id: String(index + 1),
        mutatorName: mutant.mutator,
        description: mutant.name,
        location: { start: positionOf(source, start), end: positionOf(source, end) },
        replacement: readable(replacement),
        status: STANDARD_STATUS[status],
        statusReason: by && `${by}: ${message ?? ''}`,
        coveredBy: reachedBy,
        killedBy: status === 'caught' && by ? [by] : undefined,
        testsCompleted: testsRun,
        duration: Math.round(seconds * 1000),
      },
    );
  }
  const tests = [...new Set(fates.flatMap(({ reachedBy }) => reachedBy))].sort().map((name) => ({ id: name, name }));
  return {
    schemaVersion: '2',
    thresholds: { high: 80, low: 60 },
    framework: { name: FRAMEWORK },
    files: Object.fromEntries(files),
    testFiles: { '': { tests } },
  };
}

/** One file that needs no network: the standard viewer, and the report as data. */
function page(report: MutationTestResult, stamp: Stamp): string {
  const viewer = createRequire(import.meta.url).resolve('mutation-testing-elements/mutation-test-elements.js');
  const body = `${VIEWER}
${dataElement('report', report)}
<script>
  const app = document.querySelector('mutation-test-report-app');
  app.report = JSON.parse(document.getElementById('report').textContent);
  app.addEventListener('theme-changed', () => (document.body.style.backgroundColor = app.themeBackgroundColor));
</script>`;
  return htmlPage({ title: 'Mutation report', stamp, head: `<script>${readFileSync(viewer, 'utf8')}</script>`, body });
}

/** Removes our earlier reports, so that none is taken for this run's. Refuses other files under their names. */
export function forgetMutationReport(folder: string): void {
  const foreign: string[] = [];
  for (const [name, isOurs] of Object.entries(IS_OURS)) {
    const path = join(folder, name);
    const stats = statIfPresent(path);
    if (stats?.isFile() && isOurs(path)) remove(path);
    else if (stats) foreign.push(path);
  }
  if (foreign.length === 0) return;
  throw new UsageError(
    `nx-ada did not make ${foreign.join(' or ')}, and replaces only its own reports. ` +
      'Move what is there, or name another folder with --output-dir.',
  );
}

/** Returns the path of the page. */
export function writeMutationReport(folder: string, fates: readonly Fate[], stamp: Stamp): string {
  // A run takes long, and another tool may have written here meanwhile.
  forgetMutationReport(folder);
  const report = standardReport(fates);
  writeAtomically(join(folder, JSON_FILE), `${JSON.stringify({ ...stamp, ...report })}\n`);
  writeAtomically(join(folder, PAGE_FILE), page(report, stamp));
  return join(folder, PAGE_FILE);
}

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { FileResult, MutantStatus, MutationTestResult } from 'mutation-testing-report-schema/api';
import { remember } from '../files/memo.js';
import { writeAtomically } from '../files/write.js';
import { positionOf, readable, type Fate } from './mutant.js';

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
    framework: { name: 'nx-ada' },
    files: Object.fromEntries(files),
    testFiles: { '': { tests } },
  };
}

/** One file that needs no network: the standard viewer, and the report as data. */
function page(json: string): string {
  const viewer = createRequire(import.meta.url).resolve('mutation-testing-elements/mutation-test-elements.js');
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Mutation report</title>
<script>${readFileSync(viewer, 'utf8')}</script>
<mutation-test-report-app title-postfix="nx-ada"></mutation-test-report-app>
<script id="report" type="application/json">${json.replaceAll('<', '\\u003c')}</script>
<script>
  const app = document.querySelector('mutation-test-report-app');
  app.report = JSON.parse(document.getElementById('report').textContent);
  app.addEventListener('theme-changed', () => (document.body.style.backgroundColor = app.themeBackgroundColor));
</script>
</html>
`;
}

/** Returns the path of the page. */
export function writeMutationReport(folder: string, fates: readonly Fate[]): string {
  const json = JSON.stringify(standardReport(fates));
  writeAtomically(join(folder, 'mutation.json'), `${json}\n`);
  writeAtomically(join(folder, 'mutation.html'), page(json));
  return join(folder, 'mutation.html');
}

import { join } from 'node:path';
import { plainResult } from '#src/report/result.js';
import { writeReports } from '#src/report/write-reports.js';
import { tempFolder } from '../support/folders.js';

/** A result for the test at `path` under tests/. */
export function result(path, status = 'PASS', more = {}) {
  const test = { name: path.replaceAll('/', '__'), folder: `tests/${path}`, driver: 'exec', key: '' };
  return { ...plainResult(test, status, ''), ...more };
}

/** Writes the reports of a run, and returns a function that gives the path of each. */
export function reportsOf(results, { problems = [], root = tempFolder() } = {}) {
  writeReports(join(root, 'out'), results, { root, problems });
  return (file) => join(root, 'out', file);
}

/** A known unproved check, unless `more` says otherwise. */
export const gap = (more = {}) => ({
  standing: 'unproved',
  kind: 'range check',
  unit: 'stacks',
  subprogram: 'Stacks.Push',
  file: 'src/stacks.adb',
  line: 7,
  column: 3,
  message: 'medium: range check might fail',
  isNew: false,
  ...more,
});

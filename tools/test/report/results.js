import { join } from 'node:path';
import { plainResult } from '#src/report/result.js';
import { writeReports } from '#src/report/write-reports.js';
import { tempFolder } from '../support/folders.js';

export const stamp = { madeAt: '2027-01-02T03:04:05.678Z', commit: 'c0ffee' };

/** A result for the test at `path` under tests/. */
export function result(path, status = 'PASS', more = {}) {
  const test = { name: path.replaceAll('/', '__'), folder: `tests/${path}`, driver: 'exec', key: '' };
  return { ...plainResult(test, status, ''), ...more };
}

/** Writes the reports of a run, and returns a function that gives the path of each. */
export function reportsOf(results, { problems = [], root = tempFolder() } = {}) {
  writeReports(join(root, 'out'), results, { root, problems, stamp });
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

/** A proof test's result. `proved` is by "unit Subprogram", or by "unit" alone. */
export function proofResult(path, status, proved, gaps = []) {
  const subprograms = Object.entries(proved).map(([name, count]) => {
    const [unit, subprogram = ''] = name.split(' ');
    return { unit, subprogram, proved: count };
  });
  return result(path, status, { driver: 'proof', proof: { subprograms, gaps } });
}

/** A failed proof with a gap of each standing, of which the unproved check is new, and a proof with no gap. */
export const MIXED_PROOFS = [
  proofResult('queues', 'PASS', { 'queues Queues.Put': 5, types: 0 }),
  proofResult(
    'stacks',
    'FAIL',
    {
      'stacks Stacks.Push': 3,
      'stacks Stacks.Pop': 2,
      'stacks Stacks.Size': 1,
      'stacks Stacks.Top': 4,
      'io IO.Dump': 0,
    },
    [
      gap({
        standing: 'justified',
        subprogram: 'Stacks.Pop',
        line: 20,
        message: 'range check justified',
        reason: 'Never empty',
      }),
      gap({
        standing: 'assumed',
        kind: 'pragma Assume',
        subprogram: 'Stacks.Top',
        line: 30,
        message: 'pragma Assume',
        reason: 'By the hardware',
      }),
      gap({
        standing: 'not_analysed',
        kind: 'body not in SPARK',
        unit: 'io',
        subprogram: 'IO.Dump',
        file: 'src/io.adb',
        message: 'body not in SPARK',
      }),
      gap({ counterexample: 'Size = 101', isNew: true }),
    ],
  ),
];

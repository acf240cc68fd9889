import { join, relative, resolve } from 'node:path';
import { replaceUserFile, writeAtomically } from '../../../files/write.js';
import type { Findings } from '../../../report/result.js';
import type { TestRun } from '../../../steps/test-run.js';
import type { Result } from '../oracles/result.js';
import { LOG_FLAG, type DiffSettings } from '../settings.js';
import { describeRun } from './disagreements.js';

/** Where the command line asks for the log, it travels with the result, so that a cached result has it too. */
type LoggedFindings = Findings & { programLog?: string };

/** Writes a line of JSON for each program, and gives the file's path in the workspace. */
export function writeLog(run: TestRun, settings: DiffSettings, results: readonly Result[]): string {
  const { test, flags, libraries } = run.setting;
  const records = results.map(({ program, text, verdict, reason, samples, difference, symbolic }, index) => ({
    test: test.name,
    number: index + 1,
    program: text,
    origin: program?.origin,
    size: program?.size,
    result: verdict,
    reason,
    samples,
    difference: difference && { ...describeRun(difference), program: undefined },
    symbolic: symbolic && { ...symbolic, milliseconds: Number(symbolic.milliseconds.toFixed(1)) },
  }));
  const log = records.map((record) => `${JSON.stringify(record)}\n`).join('');
  const findings: LoggedFindings = run.findings;
  if (flags[LOG_FLAG]) findings.programLog = log;
  const path = join(libraries.workspace.stateFolder, 'diff', settings.log ?? `${test.name.replaceAll('/', '_')}.jsonl`);
  writeAtomically(path, log);
  return relative(libraries.workspace.root, path);
}

/** Writes the logs of a run's tests to the one file that the command line names. */
export function gatherLogs(results: readonly LoggedFindings[], folder: string, file: string): void {
  replaceUserFile(resolve(folder, file), results.map(({ programLog }) => programLog ?? '').join(''));
}

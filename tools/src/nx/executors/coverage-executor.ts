import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ExecutorContext } from '@nx/devkit';
import { reportCoverage } from '../../coverage/report/report-coverage.js';
import { readThresholds } from '../../coverage/thresholds.js';
import { TestError, UsageError } from '../../errors.js';
import { remove } from '../../files/write.js';
import { keptMethod, keptParts } from '../../run/coverage/kept-parts.js';
import { manifestEntries } from '../../run/coverage/manifest.js';
import { partsOfRun, saveParts } from '../../run/coverage/save.js';
import { summaryLines } from '../../report/console.js';
import type { TestResult } from '../../report/result.js';
import { finishRun } from '../../run/finish.js';
import type { RunEvent } from '../../run/run-tickets.js';
import { Run } from '../../run/run.js';
import { loadWorkspace } from '../../suite/workspace.js';
import { optionsFrom } from '../command-line.js';
import { RunFolder } from '../hooks/run-folder.js';
import { endLease } from '../private/key-files.js';
import { exitWithNx } from '../private/processes.js';
import { runSelection } from '../run-selection.js';
import { taskResultOf } from './task-result.js';

interface Given {
  level?: string;
  backend?: string;
  manifest?: string;
  threshold?: string | number;
}

function asProblem(error: unknown): string[] {
  if (error instanceof UsageError || error instanceof TestError) return [error.message];
  throw error;
}

/** The run that the `nx` command asked for, with coverage and the large tests. */
function openMeasuring(root: string, { level, backend }: Given, kept: string | undefined): Promise<Run> {
  const workspace = loadWorkspace(root);
  const { flags: inherited, lease, env = process.env } = new RunFolder(root).read() ?? {};
  // An Nx inside this one would wait for its lease.
  if (lease) endLease(workspace, lease);
  const own = {
    coverage: ['true'],
    ...(level && { 'coverage-level': [level] }),
    ...(backend && { 'coverage-backend': [backend] }),
  };
  const options = optionsFrom({ flags: { ...inherited, ...own }, env, cwd: workspace.root, root: workspace.root });
  if (!options.discriminants.includes('large')) options.discriminants.push('large');
  return Run.open(workspace, kept === undefined ? options : { ...options, coverage: keptMethod(kept) }, env);
}

/** Returns why the command fails. With `dependsOn`, Nx would not make the report after a failure, so this runs the tests. */
async function report(root: string, given: Given, folder: string): Promise<string[]> {
  const kept = process.env.COVERAGE_TRACES_DIR ? resolve(root, process.env.COVERAGE_TRACES_DIR) : undefined;
  const run = await openMeasuring(root, given, kept);
  const { workspace, options, planner } = run;
  const threshold = given.threshold?.toString();
  // A slip here should not cost a whole run.
  if (planner.coverage) readThresholds(threshold, planner.coverage);
  const reportOn = async (results: readonly TestResult[]): Promise<string[]> => {
    const measuring = await run.reopen({ cleanup: 'all', rewrite: false });
    await saveParts(folder, measuring, kept ? keptParts(kept) : partsOfRun(measuring, results));
    const { lines, problems } = await reportCoverage([folder], workspace.root, { threshold });
    console.log(lines.join('\n'));
    return problems;
  };
  if (kept) return reportOn([]);

  const show = (event: RunEvent): void => {
    if (event.type === 'result') process.stdout.write(taskResultOf(event.result, options).terminalOutput);
    if (event.type === 'warning') console.error(event.text);
  };
  const results = await runSelection(run, manifestEntries(workspace, run.entries, given.manifest), show);
  console.log(['', ...summaryLines(results), ''].join('\n'));
  const problems = [...planner.missingTools(), ...(await reportOn(results).catch(asProblem))];
  return (await finishRun({ workspace, options, results, problems })).problems;
}

export default async function coverageReport(given: Given, { root }: ExecutorContext): Promise<{ success: boolean }> {
  exitWithNx();
  const folder = mkdtempSync(join(tmpdir(), 'nx-ada-coverage-'));
  process.once('exit', () => remove(folder));
  const problems = await report(root, given, folder).catch(asProblem);
  for (const problem of problems) console.error(`ERROR    ${problem}`);
  return { success: problems.length === 0 };
}

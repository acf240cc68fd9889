import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ExecutorContext, ProjectsConfigurations } from '@nx/devkit';
import { reportCoverage } from '../../coverage/report/report-coverage.js';
import { readThresholds } from '../../coverage/thresholds.js';
import { TestError, UsageError } from '../../errors.js';
import { remove } from '../../files/write.js';
import { Libraries } from '../../library/libraries.js';
import { readCatalogue, type Entry } from '../../plan/catalogue.js';
import type { Planner } from '../../plan/planner.js';
import { failureDetails, remarkLines, resultLine, statusLines } from '../../report/console.js';
import type { TestResult } from '../../report/result.js';
import { writeReports } from '../../report/write-reports.js';
import { reasonsToFail } from '../../run/conclude.js';
import { keptMethod, keptParts } from '../../run/coverage/kept-parts.js';
import { manifestEntries } from '../../run/coverage/manifest.js';
import { partsOfRun, saveParts } from '../../run/coverage/save.js';
import { asArguments, type RunOptions } from '../../suite/run-options.js';
import { loadWorkspace, type Workspace } from '../../suite/workspace.js';
import { exitWithNx } from './executor.js';
import { readCoverage, readInvocation } from '../invocation.js';
import { endLease } from '../hooks/key-files.js';
import { RUN_VARIABLE, RunFolder } from '../hooks/run-folder.js';
import { runRemainder } from './run-remainder.js';
import { runThroughNx } from '../run-through-nx.js';
import { openMeasuring } from '../save-coverage.js';

interface Given {
  level?: string;
  backend?: string;
  manifest?: string;
  threshold?: string | number;
}

const print = (lines: readonly string[]): void => console.log(lines.join('\n'));

/** The options that the `nx` command was given. Its lease ends here, or the run inside it would wait. */
function inheritOptions(workspace: Workspace): RunOptions {
  const run = new RunFolder(workspace, process.env[RUN_VARIABLE] ?? 'none').read();
  if (run) endLease(workspace, run.lease);
  return run?.options ?? readInvocation([], process.env, workspace.root);
}

/** With `dependsOn`, Nx would not make the report after a failure, and would not run the tests instrumented. */
async function runTests(
  planner: Planner,
  entries: readonly Entry[],
  options: RunOptions,
  projects: ProjectsConfigurations,
): Promise<TestResult[]> {
  const { root } = planner.workspace;
  const show = (result: TestResult): void =>
    print([resultLine(result), ...(result.failsRun ? failureDetails(result, asArguments(options)) : [])]);
  const results =
    (await runRemainder(planner, entries, options, projects, show)) ??
    (await runThroughNx(root, entries, options, (event) => {
      if (event.type === 'result') show(event.result);
    }));
  writeReports(join(root, 'out'), results, {
    root,
    problems: reasonsToFail(results, planner.missingRequiredTools(), root),
  });
  print(['', 'Summary:', ...statusLines(results), ...remarkLines(results), '']);
  return results;
}

/** Returns why the command fails. */
async function report(
  { root, projectsConfigurations }: ExecutorContext,
  given: Given,
  folder: string,
): Promise<string[]> {
  const workspace = loadWorkspace(root);
  const inherited = inheritOptions(workspace);
  const kept = process.env.COVERAGE_TRACES_DIR ? resolve(workspace.root, process.env.COVERAGE_TRACES_DIR) : undefined;
  const coverage = kept === undefined ? readCoverage(given, process.env) : keptMethod(kept);
  const options = { ...inherited, coverage, discriminants: [...new Set([...inherited.discriminants, 'large'])] };
  const entries = readCatalogue(new Libraries(workspace, process.env, { source: options.sparklibSource }));
  const measuring = await openMeasuring(workspace, options, entries);
  const threshold = given.threshold?.toString();
  // A slip here should not cost a whole run.
  if (measuring.planner.coverage) readThresholds(threshold, measuring.planner.coverage);

  const results = kept
    ? []
    : await runTests(
        measuring.planner,
        manifestEntries(workspace, entries, given.manifest),
        options,
        projectsConfigurations,
      );
  await saveParts(folder, measuring, kept ? keptParts(kept) : partsOfRun(measuring, results));
  const { lines, problems } = await reportCoverage([folder], workspace.root, { threshold });
  print(lines);
  return [...problems, ...reasonsToFail(results, measuring.planner.missingRequiredTools(), root)];
}

export default async function coverageReport(given: Given, context: ExecutorContext): Promise<{ success: boolean }> {
  exitWithNx();
  const folder = mkdtempSync(join(tmpdir(), 'nx-ada-coverage-'));
  process.once('exit', () => remove(folder));
  const problems = await report(context, given, folder).catch((error: unknown) => {
    if (error instanceof UsageError || error instanceof TestError) return [error.message];
    throw error;
  });
  for (const problem of problems) console.error(`ERROR    ${problem}`);
  return { success: problems.length === 0 };
}

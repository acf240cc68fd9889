import { topCrateEnvironment } from '../../alire/crate-environment.js';
import { join } from 'node:path';
import { UsageError } from '../../errors.js';
import type { Environment } from '../../process/run-process.js';
import { printable } from '../../report/console.js';
import { stampOf } from '../../report/stamp.js';
import { loadWorkspace } from '../../suite/workspace.js';
import { DeclaredEnvironment, launcherEnvironment } from '../../toolchain/environment.js';
import { Toolbox } from '../../toolchain/toolbox.js';
import { mergeConditions } from '../gnatcov/merge-conditions.js';
import { mergeParts, type Merged } from '../merge.js';
import { BACK_END_TOOLS } from '../method.js';
import { PartsFolder } from '../parts-folder.js';
import { readThresholds, unmetThresholds } from '../thresholds.js';
import { coverageReportFolder } from './report-folder.js';
import { terminalReport } from './terminal.js';
import { writeReport } from './write-report.js';

export interface ReportOptions {
  /** As `--threshold` takes it. */
  threshold?: string;
  env?: Environment;
}

export interface CoverageOutcome {
  /** For the terminal. */
  lines: string[];
  /** Why the run must fail. */
  problems: string[];
}

async function merge(paths: readonly string[], root: string, base: Environment): Promise<Merged> {
  const folders = paths.map((path) => new PartsFolder(path));
  const merged = mergeParts(folders);
  if (merged.level === 'stmt+mcdc') {
    const workspace = loadWorkspace(root);
    const launched = await topCrateEnvironment(workspace, await launcherEnvironment(workspace, base));
    const env = new DeclaredEnvironment(workspace, base, launched).base;
    const gnatcov = await new Toolbox(env).require(BACK_END_TOOLS.gnatcov);
    await mergeConditions(folders, merged, { program: gnatcov.path, env });
  }
  return merged;
}

/** Merges folders that `saveParts` wrote, on any machines, into the workspace's report. */
export async function reportCoverage(
  folders: readonly string[],
  workspaceRoot: string,
  { threshold, env = process.env }: ReportOptions = {},
): Promise<CoverageOutcome> {
  const merged = await merge(folders, workspaceRoot, env);
  const thresholds = readThresholds(threshold, merged);
  const problems = [...merged.problems];
  if (!merged.files.some(({ tallies }) => tallies.some(({ hits }) => hits > 0))) {
    const empty =
      'The coverage is empty: no test ran any code of a library. Check that workspace.json names the library, ' +
      'and that the tests run programs that use it.';
    // Failed tests explain an empty result, and the report then says so.
    if (problems.length === 0 || merged.files.length === 0)
      throw new UsageError(printable([...problems, empty].join('\n')));
    problems.push(empty);
  }
  const folder = coverageReportFolder(workspaceRoot);
  writeReport(folder, workspaceRoot, { ...merged, problems, stamp: await stampOf(workspaceRoot) });
  return {
    lines: [...terminalReport(merged), `The report is in ${join(folder, 'index.html')}`].map(printable),
    problems: [...problems, ...unmetThresholds(merged, thresholds)].map(printable),
  };
}

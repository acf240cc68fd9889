import { DRIVERS } from '../drivers/table.js';
import type { TestResult } from '../report/result.js';
import { stampOf, type Stamp } from '../report/stamp.js';
import { writeReports } from '../report/write-reports.js';
import { reportsFolder, type RunOptions } from '../suite/run-options.js';
import type { Workspace } from '../suite/workspace.js';
import { rememberDurations } from './durations.js';
import { uncheckedLibraries } from './unchecked-libraries.js';

export interface RunEnd {
  workspace: Workspace;
  options: RunOptions;
  results: readonly TestResult[];
  /** What the caller knows to be amiss, such as a missing tool or shard. */
  problems: readonly string[];
  /** A shard cannot judge the run as a whole. Their merge does, and leaves the drivers' own files to the shards. */
  part?: 'shard' | 'merge' | undefined;
  /** Where the relative paths of the drivers' flags start. By default, the workspace. */
  cwd?: string;
}

export interface FinishedRun {
  /** By name. */
  results: TestResult[];
  /** Why the run fails, apart from its failed tests. */
  problems: string[];
  failed: boolean;
  stamp: Stamp;
}

function problemsOfWhole({ workspace, results }: RunEnd): string[] {
  const lacking = new Set(results.flatMap(({ missingTools }) => missingTools));
  const checkedNothing = lacking.size > 0 && results.every(({ status }) => status === 'SKIP');
  const wanted = [...lacking].join(', ');
  return [
    ...(checkedNothing
      ? [`Nothing was checked: every test was skipped, for want of ${wanted}. Install it, or select other tests.`]
      : []),
    ...results
      .filter(({ status, failsRun }) => status === 'XPASS' && failsRun)
      .map(({ name }) => `${name} passed, but it must always fail: the runner cannot be trusted.`),
    ...uncheckedLibraries(results, workspace),
  ];
}

/** The one way in which a run ends: it is judged as a whole, and its reports are written. */
export async function finishRun(end: RunEnd): Promise<FinishedRun> {
  const { workspace, options, part, cwd = workspace.root } = end;
  const results = end.results.toSorted((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
  const found = [...end.problems, ...(part === 'shard' ? [] : problemsOfWhole(end))];
  for (const driver of DRIVERS) {
    const own = results.filter((result) => result.driver === driver.name);
    if (part !== 'shard') found.push(...((await driver.review?.(own, options.flags)) ?? []));
    if (part !== 'merge') found.push(...((await driver.conclude?.(own, options.flags, cwd)) ?? []));
  }
  const problems = [...new Set(found)];
  const stamp = await stampOf(workspace.root);
  rememberDurations(workspace, results);
  writeReports(reportsFolder(workspace.root, options), results, { root: workspace.root, problems, stamp });
  return { results, problems, stamp, failed: problems.length > 0 || results.some(({ failsRun }) => failsRun) };
}

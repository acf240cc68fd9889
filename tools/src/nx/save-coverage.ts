import { Store } from '../cache/store.js';
import type { Entry } from '../plan/catalogue.js';
import { Planner } from '../plan/planner.js';
import type { TestResult } from '../report/result.js';
import { partsOfRun, saveParts, type Measuring } from '../run/coverage/save.js';
import type { RunOptions } from '../suite/run-options.js';
import type { Workspace } from '../suite/workspace.js';
import { storeFolderFor } from './internals.js';
import { storeLimitBytes } from './invocation.js';

export async function openMeasuring(
  workspace: Workspace,
  options: RunOptions,
  entries: readonly Entry[],
): Promise<Measuring> {
  const { env } = process;
  const planner = await Planner.open(workspace, { ...options, cleanup: 'all', rewrite: false }, env);
  const store = new Store(options.noCache ? undefined : storeFolderFor(workspace.root, env), storeLimitBytes(env));
  return { planner, store, entries };
}

/** Writes the coverage of a run that has just ended to a folder, from which `reportCoverage` needs nothing else. */
export async function saveCoverage(
  folder: string,
  { workspace, options }: { workspace: Workspace; options: RunOptions },
  entries: readonly Entry[],
  results: readonly TestResult[],
): Promise<void> {
  const measuring = await openMeasuring(workspace, options, entries);
  await saveParts(folder, measuring, partsOfRun(measuring, results));
}

import { runThroughNx } from '../nx/run-through-nx.js';
import type { Entry } from '../plan/catalogue.js';
import { Planner } from '../plan/planner.js';
import type { TestResult } from '../report/result.js';
import { concludeDrivers, reasonsToFail } from '../run/conclude.js';
import { asArguments } from '../suite/run-options.js';
import type { Suite } from './conditions.js';
import { LiveReport, type LiveOptions } from './live-report.js';

export interface Outcome {
  results: TestResult[];
  /** Reasons to fail the run that are no test's. */
  problems: string[];
  failed: boolean;
}

/** Runs tests through Nx, and prints their results and the summary. */
export async function runAndReport(
  { workspace, options }: Suite,
  entries: readonly Entry[],
  { isShard, ...live }: Omit<LiveOptions, 'conditions'> & { isShard?: boolean },
): Promise<Outcome> {
  const report = new LiveReport(entries.length, { ...live, conditions: asArguments(options) });
  const results = await runThroughNx(workspace.root, entries, options, report.onEvent);
  report.summarise(results);
  const missing =
    workspace.require.length > 0 ? (await Planner.open(workspace, options, process.env)).missingRequiredTools() : [];
  // A shard may hold only skipped tests. Whether the whole run checked anything is for the merge to say.
  const judged = isShard ? results.filter(({ status }) => status !== 'SKIP') : results;
  const reasons = [
    ...reasonsToFail(judged, missing, workspace.root),
    ...(await concludeDrivers(results, options, process.cwd())),
  ];
  for (const reason of reasons) console.error(`ERROR    ${reason}`);
  return { results, problems: reasons, failed: reasons.length > 0 || results.some(({ failsRun }) => failsRun) };
}

import { join } from 'node:path';
import { readIfPresent } from '../files/read.js';
import type { Entry } from '../plan/catalogue.js';
import type { Planner } from '../plan/planner.js';
import type { TestResult } from '../report/result.js';
import { byName } from '../run/conclude.js';
import { openStore } from '../run/run-plan.js';
import { runTickets } from '../run/run-tickets.js';
import { mustExecute, type RunOptions } from '../suite/run-options.js';
import { planRun } from './before-run.js';

function hasRemoteCache(root: string): boolean {
  const settings = readIfPresent(join(root, 'nx.json'))?.toString() ?? '';
  const { NX_SELF_HOSTED_REMOTE_CACHE_SERVER, NX_CLOUD_ACCESS_TOKEN, NX_KEY } = process.env;
  return (
    [NX_SELF_HOSTED_REMOTE_CACHE_SERVER, NX_CLOUD_ACCESS_TOKEN, NX_KEY].some(Boolean) ||
    /"(nxCloud\w+|tasksRunnerOptions|s3|gcs|azure)"\s*:/.test(settings)
  );
}

/**
 * After an edit, the store has all but a few tests, and starting Nx for those costs more than they do. Unless a
 * remote cache should see them, this runs them here. It returns nothing when the run is one for Nx.
 */
export async function runRemainder(
  planner: Planner,
  entries: readonly Entry[],
  options: RunOptions,
  onResult: (result: TestResult) => void,
): Promise<TestResult[] | undefined> {
  const { workspace } = planner;
  if (mustExecute(options) || hasRemoteCache(workspace.root)) return undefined;
  const plan = { ...(await planRun(planner, entries)), options };
  const store = openStore(plan);
  const tickets = Object.values(plan.tickets).filter((ticket) => ticket !== undefined);
  const due = tickets.filter(({ test }) => !store.has('results', test.key));
  if (due.length > options.cores || due.length === tickets.length) return undefined;
  const results: TestResult[] = [];
  await runTickets({
    ...{ workspace, env: process.env, plan, tickets, events: undefined, slotFolder: undefined },
    onResult: (_, result) => {
      results.push(result);
      onResult(result);
    },
  });
  return results.sort(byName);
}

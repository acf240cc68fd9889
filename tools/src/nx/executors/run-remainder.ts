import type { ProjectsConfigurations } from '@nx/devkit';
import type { Entry } from '../../plan/catalogue.js';
import type { Planner } from '../../plan/planner.js';
import type { TestResult } from '../../report/result.js';
import { byName } from '../../run/conclude.js';
import { openStore, surveyOf } from '../../run/run-plan.js';
import { runTickets } from '../../run/run-tickets.js';
import { mustExecute, type RunOptions } from '../../suite/run-options.js';
import { planRun } from '../hooks/before-run.js';
import { hasRemoteCache } from './remote-cache.js';

/**
 * After an edit, the store has all but a few tests, and starting Nx for those costs more than they do. Unless a
 * remote cache should see them or other tasks must come first, this runs them here. It returns nothing when the
 * run is one for Nx.
 */
export async function runRemainder(
  planner: Planner,
  entries: readonly Entry[],
  options: RunOptions,
  { projects }: ProjectsConfigurations,
  onResult: (result: TestResult) => void,
): Promise<TestResult[] | undefined> {
  const { workspace } = planner;
  const waits = entries.some(({ project, targets }) =>
    targets.some((name) => projects[project]?.targets?.[name]?.dependsOn?.length),
  );
  if (waits || mustExecute(options) || hasRemoteCache(workspace.root)) return undefined;
  const plan = planRun(workspace, options, await surveyOf(planner, new Set(entries.map(({ root }) => root))));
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

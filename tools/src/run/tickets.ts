import type { Entry } from '../plan/catalogue.js';
import { searchPathOf, type Plan, type Planner } from '../plan/planner.js';
import type { Resources } from '../process/scheduler.js';
import type { TestIdentity } from '../report/result.js';
import { readDurationHistory } from './durations.js';
import { alwaysRuns, coresFor, identityOf } from './execute.js';

/** What is fixed about a test before it runs. Unlike its plan, this holds none of its files, and survives JSON. */
export interface Ticket extends Resources {
  entry: Pick<Entry, 'project' | 'root' | 'targets'>;
  test: TestIdentity;
  uncached: boolean;
  /** Its PATH, on which the programs that it started are sought again. */
  searchPath: string;
  /** A sound test with a directory to itself, which can be read again without discovering the others. */
  isPlain: boolean;
  /** The same for the units of one split, which can be run jointly. */
  split?: string | undefined;
  expectedSeconds?: number;
  /** Orders the tests that never ran. */
  weight: number;
  /** Starts before all that are not. */
  isUrgent?: boolean | undefined;
  /** Issued after the caller took note of the key, so that its own cache must not keep the result. */
  isLate?: boolean;
  /** From `Run.lookUp`: where the store has its result for what it would read now, or will have it. */
  found?: { place: string; readsKey?: string | undefined };
}

/** Proofs take longest, and the more so the more text they have. */
function weightOf(plan: Plan): number {
  if ('decided' in plan || plan.driver.target !== 'prove') return 0;
  return [...plan.client.files.values()].reduce((sum, { bytes }) => sum + bytes.length, 0);
}

export async function issueTickets(planner: Planner, entries: readonly Entry[]): Promise<Ticket[]> {
  const { workspace, options } = planner;
  const history = readDurationHistory(workspace);
  const tickets: Ticket[] = [];
  for (const entry of entries) {
    const plan = await planner.plan(entry);
    const { project, root, targets, library, test } = entry;
    const needs = 'decided' in plan ? undefined : plan.needs;
    const cores = coresFor(plan, options.cores);
    tickets.push({
      entry: { project, root, targets },
      test: identityOf(plan, workspace.root),
      cores,
      memoryMb: cores * (needs?.memoryMbPerCore ?? 0),
      isPlain: entry.runnable !== undefined && library === undefined && test.variant === undefined,
      uncached: !('decided' in plan) && alwaysRuns(plan),
      searchPath: searchPathOf(plan),
      split: needs && test.variant?.files && JSON.stringify([test.folder, test.variant.scenario]),
      weight: weightOf(plan),
      expectedSeconds: needs ? history[test.name] : 0,
    });
  }
  return tickets;
}

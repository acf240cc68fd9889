import { join } from 'node:path';
import { Store } from '../cache/store.js';
import { readJsonIfSound } from '../files/read.js';
import { writeAtomically } from '../files/write.js';
import { readCatalogue, type Entry } from '../plan/catalogue.js';
import type { Plan, Planner } from '../plan/planner.js';
import type { Resources } from '../process/scheduler.js';
import type { TestIdentity, TestResult } from '../report/result.js';
import type { RunOptions } from '../suite/run-options.js';
import type { Workspace } from '../suite/workspace.js';
import { coresFor, identityOf } from './execute.js';

/** What is fixed about a test before Nx hashes its task. */
export interface Ticket extends Resources {
  entry: Pick<Entry, 'project' | 'root' | 'targets'>;
  test: TestIdentity;
  uncached: boolean;
  /** A sound test with a directory to itself, which can be read again without discovering the others. */
  isPlain: boolean;
  expectedSeconds?: number;
  /** Orders the tests that never ran. */
  weight: number;
  /** Issued after Nx hashed the task, whose hash therefore says nothing about the inputs. */
  isLate?: boolean;
}

/** What planning finds out. */
export interface Survey {
  missingRequiredTools: string[];
  /** By project root. */
  tickets: Record<string, Ticket | undefined>;
}

/** Passes from the start of a run to its executors and to its end. */
export interface RunPlan extends Survey {
  options: RunOptions;
  storeFolder: string;
  storeLimitBytes?: number;
}

type History = Record<string, number | undefined>;

const historyFile = ({ stateFolder }: Workspace): string => join(stateFolder, 'durations.json');
const readHistory = (workspace: Workspace): History =>
  (readJsonIfSound(historyFile(workspace)) as History | undefined) ?? {};

export function rememberDurations(workspace: Workspace, results: readonly TestResult[]): void {
  const history = readHistory(workspace);
  const news = results.filter(
    ({ name, seconds, status }) => seconds > 0 && status !== 'ERROR' && history[name] !== seconds,
  );
  if (news.length === 0) return;
  for (const { name, seconds } of news) history[name] = seconds;
  writeAtomically(historyFile(workspace), JSON.stringify(history));
}

/** Proofs take longest, and the more so the more text they have. */
function weightOf(plan: Plan): number {
  if ('decided' in plan || plan.driver.target !== 'prove') return 0;
  return [...plan.client.files.values()].reduce((sum, { bytes }) => sum + bytes.length, 0);
}

export async function issueTickets(
  planner: Planner,
  entries: readonly Entry[],
  onPlan?: (plan: Plan) => void,
): Promise<RunPlan['tickets']> {
  const { workspace, options } = planner;
  const history = readHistory(workspace);
  const tickets: RunPlan['tickets'] = {};
  for (const entry of entries) {
    const plan = await planner.plan(entry);
    onPlan?.(plan);
    const { project, root, targets, library, test } = entry;
    const needs = 'decided' in plan ? undefined : plan.needs;
    const cores = coresFor(plan, options.cores);
    tickets[root] = {
      entry: { project, root, targets },
      test: identityOf(plan, workspace.root),
      cores,
      memoryMb: cores * (needs?.memoryMbPerCore ?? 0),
      isPlain: entry.runnable !== undefined && library === undefined && test.variant === undefined,
      uncached: needs?.uncached === true,
      weight: weightOf(plan),
      expectedSeconds: needs ? history[test.name] : 0,
    };
  }
  return tickets;
}

/** Plans the projects at `roots`, or all. */
export async function surveyOf(planner: Planner, roots?: ReadonlySet<string>): Promise<Survey> {
  const entries = readCatalogue(planner.libraries).filter(({ root }) => roots?.has(root) ?? true);
  return { missingRequiredTools: planner.missingRequiredTools(), tickets: await issueTickets(planner, entries) };
}

export function openStore({ options, storeFolder, storeLimitBytes }: RunPlan): Store {
  return new Store(options.noCache ? undefined : storeFolder, storeLimitBytes);
}

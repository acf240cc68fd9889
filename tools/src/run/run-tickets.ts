import { join } from 'node:path';
import { tmpdir, totalmem } from 'node:os';
import { messageOf } from '../errors.js';
import { readCatalogue, readEntries, type Entry } from '../plan/catalogue.js';
import { Planner } from '../plan/planner.js';
import { reapAll } from '../process/reaper.js';
import type { Environment } from '../process/run-process.js';
import { schedule, type Resources } from '../process/scheduler.js';
import { takeSlots } from '../process/slot-pool.js';
import { isFailure, plainResult, type Status, type TestResult } from '../report/result.js';
import { finishInterruptedUpdate, SESSIONS_FOLDER } from '../sessions/recorded.js';
import { mustExecute } from '../suite/run-options.js';
import type { Workspace } from '../suite/workspace.js';
import type { EventLog } from './events.js';
import { execute, type Executor } from './execute.js';
import { changedInputMessage } from './judge.js';
import { asCached, isReusable, storedRecord, writeRecord, type TestRecord } from './record.js';
import { openStore, type RunPlan, type Ticket } from './run-plan.js';
import { openScratch } from './scratch.js';

export interface Batch {
  workspace: Workspace;
  env: Environment;
  plan: RunPlan;
  tickets: readonly Ticket[];
  events: EventLog | undefined;
  /** Set when other processes draw on the same cores. */
  slotFolder: string | undefined;
  onResult: (ticket: Ticket, result: TestResult) => void;
}

function bareRecord({ test }: Ticket, status: Status, message: string): TestRecord {
  return { result: { ...plainResult(test, status, message), repeatable: false }, parts: {}, attachments: {} };
}

function machineMemoryMb(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
}

/** Plans the test again, which reads the bytes that will be staged. They must be the ones that the ticket's key covers. */
async function runTicket(
  ticket: Ticket,
  entry: Entry | undefined,
  executor: Executor,
  events: EventLog | undefined,
): Promise<TestRecord> {
  const { project } = ticket.entry;
  const plan = entry && (await executor.planner.plan(entry));
  if (plan?.key !== ticket.test.key) return bareRecord(ticket, 'ERROR', changedInputMessage('An input of the test'));
  if (executor.planner.options.updateSessions && entry?.runnable)
    finishInterruptedUpdate(join(entry.test.folder, SESSIONS_FOLDER));
  return execute(plan, executor, (text) => events?.append({ type: 'progress', project, text }));
}

/** Gives each ticket exactly one result: from the store, or by running it within the run's budget. */
export async function runTickets({
  workspace,
  env,
  plan,
  tickets,
  events,
  slotFolder,
  onResult,
}: Batch): Promise<void> {
  const { options } = plan;
  const store = openStore(plan);
  let failuresInARow = 0;
  const finish = (ticket: Ticket, record: TestRecord): void => {
    const { project } = ticket.entry;
    const { result } = record;
    const kept = { ...record, result: asCached(result) };
    writeRecord(workspace.root, project, ticket.isLate ? { ...kept, result: { ...kept.result, isLate: true } } : kept);
    // Nx caches a batch only when all of it has ended. This keeps finished tests through an interruption.
    if (isReusable(result) && !result.cached) store.put('results', result.key, kept);
    failuresInARow = isFailure(result) ? failuresInARow + 1 : 0;
    events?.append({ type: 'result', project, result });
    onResult(ticket, result);
  };

  const pending = tickets.filter((ticket) => {
    const stored = mustExecute(options) || ticket.uncached ? undefined : storedRecord(store, ticket.test.key);
    if (stored) finish(ticket, stored);
    return !stored;
  });
  if (pending.length === 0) return;

  const planner = await Planner.open(workspace, options, env);
  const entryFor = entryFinder(planner);
  const budget: Resources = { cores: options.cores, memoryMb: machineMemoryMb() };
  const executor = { planner, store, scratch: openScratch(workspace.root, options.workRoot, env.TMPDIR ?? tmpdir()) };
  let aborted = false;
  const attempt = async (ticket: Ticket): Promise<TestRecord> => {
    aborted ||= options.maxConsecutiveFailures > 0 && failuresInARow >= options.maxConsecutiveFailures;
    if (aborted) return bareRecord(ticket, 'SKIP', 'Testsuite aborted');
    if (options.eventFile) events?.append({ type: 'started', project: ticket.entry.project });
    return runTicket(ticket, entryFor(ticket), executor, events).catch((error: unknown) =>
      bareRecord(ticket, 'ERROR', messageOf(error)),
    );
  };
  const jobs = pending.map((ticket) => {
    const wanted = { cores: options.updateSessions ? budget.cores : ticket.cores, memoryMb: ticket.memoryMb };
    const run = async (): Promise<void> => {
      const release = slotFolder === undefined ? undefined : await takeSlots(slotFolder, wanted, budget);
      const record = await attempt(ticket);
      release?.();
      finish(ticket, record);
    };
    return { ...wanted, expectedSeconds: ticket.expectedSeconds, weight: ticket.weight, run };
  });
  try {
    await schedule(jobs, budget);
  } finally {
    await reapAll();
    executor.scratch.close();
  }
}

/** Reads one test's directory where that is enough, since a suite may have thousands. */
function entryFinder({ libraries }: Planner): (ticket: Ticket) => Entry | undefined {
  let catalogue: Map<string, Entry> | undefined;
  return ({ entry, test, isPlain }) => {
    if (isPlain) return readEntries(test.folder, libraries).find(({ root }) => root === entry.root);
    catalogue ??= new Map(readCatalogue(libraries).map((each) => [each.root, each]));
    return catalogue.get(entry.root);
  };
}

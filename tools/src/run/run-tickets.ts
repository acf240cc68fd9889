import { totalmem } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import type { Store } from '../cache/store.js';
import { messageOf } from '../errors.js';
import { NO_READS } from '../observe/reads.js';
import type { Entry } from '../plan/catalogue.js';
import type { Planner } from '../plan/planner.js';
import { endIdleKeepers } from '../process/run-process.js';
import { schedule, type BorrowCore, type Job, type Resources } from '../process/scheduler.js';
import { borrowSlot, takeSlots } from '../process/slot-pool.js';
import { isFailure, plainResult, type Status, type TestResult } from '../report/result.js';
import { JointProof } from '../steps/joint-proof.js';
import { mustExecute } from '../suite/run-options.js';
import { execute } from './execute.js';
import { bySplit, jointResources, runJointly } from './joint-units.js';
import { changedInputMessage } from './judge.js';
import { asCached, findRecord, keepRecord, writeRecord, type TestRecord } from './record.js';
import { openScratch } from './scratch.js';
import type { Ticket } from './tickets.js';

export type RunEvent =
  | { type: 'started'; name: string }
  | { type: 'progress'; name: string; text: string }
  | { type: 'result'; root: string; result: TestResult; reads?: string }
  | { type: 'warning'; text: string };

export interface Execution {
  onEvent?: (event: RunEvent) => void;
  /** Set when other processes run tests of the same run: where they share the cores, and the results of all so far. */
  others?: { slotFolder: string; results: () => TestResult[] } | undefined;
  /** Cancels a ticket: its processes are ended, and it gets no result and leaves no record. */
  signalOf?: (ticket: Ticket) => AbortSignal | undefined;
}

interface Batch extends Execution {
  planner: Planner;
  store: Store;
  entryOf: (ticket: Ticket) => Entry | undefined;
}

function bareRecord({ test }: Ticket, status: Status, message: string): TestRecord {
  return {
    result: { ...plainResult(test, status, message), repeatable: false },
    parts: {},
    attachments: {},
    reads: NO_READS,
  };
}

function hasFailuresInARow(results: readonly TestResult[], count: number): boolean {
  let inARow = 0;
  return results.some((result) => (inARow = isFailure(result) ? inARow + 1 : 0) >= count);
}

async function runAfresh(
  tickets: readonly Ticket[],
  batch: Batch,
  finish: (ticket: Ticket, record: TestRecord) => void,
): Promise<void> {
  const { planner, store, entryOf, others, onEvent, signalOf } = batch;
  const { options } = planner;
  // Each tool starts as a fork of this process, at a cost that grows with its memory.
  setFlagsFromString('--semi-space-growth-factor=1');
  const memoryMb = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;
  const budget: Resources = { cores: options.cores, memoryMb };
  const scratch = openScratch(planner);
  const own: TestResult[] = [];
  const isCancelled = (ticket: Ticket): boolean => signalOf?.(ticket)?.aborted === true;
  const attempt = async (ticket: Ticket, borrowCore: BorrowCore, joint?: JointProof): Promise<TestRecord> => {
    const most = options.maxConsecutiveFailures;
    if (most > 0 && hasFailuresInARow(others?.results() ?? own, most))
      return bareRecord(ticket, 'SKIP', 'Testsuite aborted');
    const { name, key } = ticket.test;
    onEvent?.({ type: 'started', name });
    // Planning again reads the bytes that will be staged. They must be the ones that the ticket's key covers.
    const entry = entryOf(ticket);
    const plan = entry && (await planner.plan(entry));
    if (plan?.key !== key) return bareRecord(ticket, 'ERROR', changedInputMessage('An input of the test'));
    return execute(plan, { planner, store, scratch, borrowCore, joint, signal: signalOf?.(ticket) }, (text) =>
      onEvent?.({ type: 'progress', name, text }),
    );
  };
  const job = (wanted: Resources, of: readonly Ticket[], work: Job['run']): Job => ({
    ...wanted,
    expectedSeconds: of.reduce<number | undefined>(
      (sum, { expectedSeconds: own }) => (sum === undefined || own === undefined ? undefined : sum + own),
      0,
    ),
    weight: of.reduce((sum, { weight }) => sum + weight, 0),
    isUrgent: of.some(({ isUrgent }) => isUrgent),
    async run(borrowHere) {
      if (of.some(isCancelled)) return;
      const release = others && (await takeSlots(others.slotFolder, wanted, budget));
      if (of.some(isCancelled)) return release?.();
      return work(others ? borrowSlot(others.slotFolder, budget, borrowHere) : borrowHere).finally(release);
    },
  });
  const testJob = (ticket: Ticket, joint?: JointProof): Job => {
    const wanted = { cores: options.updateSessions ? budget.cores : ticket.cores, memoryMb: ticket.memoryMb };
    return job(wanted, [ticket], async (borrowCore) => {
      const record = await attempt(ticket, borrowCore, joint).catch((error: unknown) =>
        bareRecord(ticket, 'ERROR', messageOf(error)),
      );
      own.push(record.result);
      finish(ticket, record);
    });
  };
  const splitJob = (units: readonly Ticket[]): Job => {
    const wanted = jointResources(units, budget);
    const joint = new JointProof();
    const together = job(wanted, units, (borrowCore) => {
      for (const { test } of units) onEvent?.({ type: 'started', name: test.name });
      const entries = units.flatMap((ticket) => entryOf(ticket) ?? []);
      const signal = signalOf && AbortSignal.any(units.flatMap((ticket) => signalOf(ticket) ?? []));
      return runJointly(entries, wanted.cores, joint, { planner, store, scratch, borrowCore, signal });
    });
    return { ...together, followers: units.map((ticket) => testJob(ticket, joint)) };
  };
  const jobs = bySplit(tickets, options).flatMap((group) =>
    group.length > 1 ? splitJob(group) : group.map((ticket) => testJob(ticket)),
  );
  try {
    await schedule(jobs, budget);
  } finally {
    await endIdleKeepers();
    scratch.close();
  }
}

/** Takes each result from the store, or else runs the test within the budget. */
export async function runTickets(tickets: readonly Ticket[], batch: Batch): Promise<TestResult[]> {
  const { planner, store, onEvent } = batch;
  const results: TestResult[] = [];
  const work = planner.keptIn(store);
  const places = new Map<Ticket, string>();
  const finish = (ticket: Ticket, record: TestRecord): void => {
    if (batch.signalOf?.(ticket)?.aborted) return;
    const { entry, isLate } = ticket;
    const { result } = record;
    writeRecord(planner.workspace.root, entry.project, { ...record, result: { ...asCached(result), isLate } });
    // Each is stored as it comes, so that an interruption loses only the tests that it stops.
    if (!result.cached) keepRecord(work, places.get(ticket) ?? result.key, record);
    results.push(result);
    onEvent?.({ type: 'result', root: entry.root, result, reads: record.reads });
  };

  const sought = tickets.filter(({ uncached }) => !uncached);
  await store.fetch(
    'results',
    sought.map(({ test }) => test.key),
  );
  const pending: Ticket[] = [];
  for (const ticket of tickets) {
    const found = ticket.uncached ? undefined : await findRecord(work, ticket.test.key, ticket.searchPath);
    if (found) places.set(ticket, found.place);
    if (found?.record && !mustExecute(planner.options)) finish(ticket, found.record);
    else pending.push(ticket);
  }
  if (pending.length > 0) await runAfresh(pending, batch, finish);
  const trouble = await store.close();
  if (trouble !== undefined) onEvent?.({ type: 'warning', text: trouble });
  return results;
}

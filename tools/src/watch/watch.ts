import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../errors.js';
import { followLooks } from '../files/looks.js';
import { ageMemos, remember } from '../files/memo.js';
import { remove } from '../files/write.js';
import { NO_READS, unpackReads, type Reads } from '../observe/reads.js';
import type { Entry } from '../plan/catalogue.js';
import { endIdleKeepers } from '../process/run-process.js';
import { clearReports } from '../report/write-reports.js';
import { finishRun, type FinishedRun } from '../run/finish.js';
import { asCached, readLastResult } from '../run/record.js';
import type { RunEvent } from '../run/run-tickets.js';
import type { Run } from '../run/run.js';
import type { Ticket } from '../run/tickets.js';
import { reportsFolder } from '../suite/run-options.js';
import { FollowedTest, type RunInProgress } from './followed-test.js';
import { ignoredPathsOf } from './ignored-paths.js';
import { PathWatcher } from './path-watcher.js';
import { watchReads } from './read-paths.js';

/** One save, or one checkout, is many changes in quick succession. */
const QUIET_MS = 5;
const MAX_PAUSES = 100;
const REVIEWS_PER_AGE = 10;

/** The workspace as it is now, and what to run in it. */
export interface WatchedSelection {
  run: Run;
  entries: Entry[];
  /** Why the run fails whatever its tests give. */
  problems: string[];
}

export type WatchEvent =
  | RunEvent
  | { type: 'round'; run: Run; pending: number }
  | { type: 'verdict'; finished: FinishedRun }
  | { type: 'unreadable'; text: string };

interface Batch {
  attempts: Map<FollowedTest, RunInProgress>;
  ended: Promise<void>;
}

/** Keeps the verdicts of some tests up to date. What it watches is what planning looked at, and what the tests read. */
export class Watch {
  private readonly tests = new Map<string, FollowedTest>();
  private readonly batches = new Set<Batch>();
  /** A batch that outlives a save shares the cores with the next one. */
  private readonly slotFolder = mkdtempSync(join(tmpdir(), 'nx-ada-watch-'));
  private readonly watcher = new PathWatcher({
    isIgnored: (path) => this.isIgnored(path),
    onChange: () => this.askForReview(),
    onError: (error) => this.stop(error),
  });
  private isIgnored: (path: string) => boolean;
  private current: WatchedSelection | undefined;
  private needsReview = true;
  private hasNews = true;
  private reviews = 0;
  private stopped: { error?: unknown } | undefined;
  private wake = (): void => undefined;

  constructor(
    first: Run,
    private readonly open: () => Promise<WatchedSelection>,
    private readonly onEvent: (event: WatchEvent) => void,
  ) {
    this.isIgnored = ignoredPathsOf(first);
  }

  /** Goes on until `stop`. By its end, every process has ended and every working directory has gone. */
  async run(): Promise<void> {
    const stopFollowing = followLooks((path, isListed) => this.watcher.add(path, isListed));
    try {
      while (!this.stopped) {
        if (this.needsReview) await this.review();
        else if (this.current && this.hasNews && this.batches.size === 0) await this.conclude(this.current);
        else await new Promise<void>((resolve) => (this.wake = resolve));
      }
      if ('error' in this.stopped) throw this.stopped.error;
    } finally {
      stopFollowing();
      this.cancelAll();
      await Promise.all([...this.batches].map(({ ended }) => ended));
      await endIdleKeepers();
      this.watcher.close();
      remove(this.slotFolder);
    }
  }

  stop(error?: unknown): void {
    this.stopped ??= error === undefined ? {} : { error };
    this.wake();
  }

  private askForReview(): void {
    this.needsReview = true;
    this.wake();
  }

  private cancelAll(): void {
    for (const test of this.tests.values()) test.cancel();
  }

  private async review(): Promise<void> {
    for (let pauses = 0; this.needsReview && pauses < MAX_PAUSES; pauses++) {
      this.needsReview = false;
      await sleep(QUIET_MS);
    }
    if (++this.reviews % REVIEWS_PER_AGE === 0) ageMemos();
    const { changes } = this.watcher;
    try {
      const watched = await this.open();
      const { run, entries, problems } = watched;
      this.isIgnored = ignoredPathsOf(run);
      const due = this.dueAmong(await run.plan(entries), run);
      this.hasNews ||= problems.join() !== this.current?.problems.join();
      this.current = watched;
      if (due.length > 0) await this.start(run, due, changes);
    } catch (error) {
      // Half a checkout, or half an edit. The next change may mend it.
      this.cancelAll();
      if (this.current) forgetReports(this.current.run);
      this.current = undefined;
      this.hasNews = true;
      this.onEvent({ type: 'unreadable', text: messageOf(error) });
    }
  }

  /** Forgets the tests that have gone, and returns those that must start now. */
  private dueAmong(tickets: readonly Ticket[], { planner: { world } }: Run): Ticket[] {
    const roots = new Set(tickets.map(({ entry }) => entry.root));
    for (const [root, test] of this.tests) {
      if (roots.has(root)) continue;
      test.cancel();
      this.tests.delete(root);
      this.hasNews = true;
    }
    // Most tests share their reads.
    const checked = new Map<Reads, Map<string, boolean>>();
    const hasOtherReads = ({ reads, ticket: { searchPath } }: FollowedTest): boolean =>
      remember(
        remember(checked, reads, () => new Map<string, boolean>()),
        searchPath,
        () => {
          watchReads(this.watcher, reads, world, searchPath);
          return world.changedAmong(reads, searchPath).length > 0;
        },
      );
    const outdated = new Set(
      tickets.filter((ticket) => {
        const test = this.testOf(ticket);
        const differs = hasOtherReads(test);
        const isOutdated = test.isOutdated(ticket, differs, world);
        if (isOutdated && differs) test.readAgain(world);
        return isOutdated;
      }),
    );
    if (outdated.size === 0) return [];
    const splits = new Set([...outdated].flatMap(({ split }) => split ?? []));
    // A test that changes files must not start those that always run, and with them itself.
    const hasOtherKeys = [...outdated].some((ticket) => ticket.test.key !== this.testOf(ticket).ticket.test.key);
    return tickets.filter((ticket) => {
      const { attempt, alwaysRuns } = this.testOf(ticket);
      // What still waits takes its place among the new work. The units of a split are proved in one process.
      const startsAgain = attempt && (!attempt.hasStarted || splits.has(ticket.split ?? ''));
      return outdated.has(ticket) || startsAgain === true || (alwaysRuns && hasOtherKeys);
    });
  }

  private testOf(ticket: Ticket): FollowedTest {
    return remember(this.tests, ticket.entry.root, () => new FollowedTest(ticket));
  }

  /** `changes` is how many there had been when the tickets were planned. */
  private async start(run: Run, due: readonly Ticket[], changes: number): Promise<void> {
    for (const ticket of due) this.testOf(ticket).cancel();
    // They give back their scratch folder, and gnatprove's caches depend on its path.
    const spent = [...this.batches].filter(({ attempts }) =>
      [...attempts].every(([test, own]) => test.attempt !== own),
    );
    await Promise.all(spent.map(({ ended }) => ended));
    forgetReports(run);
    this.hasNews = true;
    const attempts = new Map(due.map((ticket) => [this.testOf(ticket), this.testOf(ticket).begin(ticket)]));
    this.onEvent({ type: 'round', run, pending: [...this.tests.values()].filter(({ attempt }) => attempt).length });
    const ended = this.execute(run, attempts, changes)
      .catch((error: unknown) => this.stop(error))
      .finally(() => {
        this.batches.delete(batch);
        this.wake();
      });
    const batch: Batch = { attempts, ended };
    this.batches.add(batch);
  }

  private async execute(run: Run, attempts: Batch['attempts'], changes: number): Promise<void> {
    const { watcher } = this;
    const byRoot = new Map([...attempts].map(([test, attempt]) => [test.ticket.entry.root, { test, attempt }]));
    const byName = new Map([...attempts].map(([test, attempt]) => [test.ticket.test.name, attempt]));
    const unpacked = new Map<string, Reads>();
    const finished: FollowedTest[] = [];
    const take = (event: RunEvent): void => {
      const started = event.type === 'started' && byName.get(event.name);
      if (started) started.hasStarted = true;
      const test = event.type === 'result' && byRoot.get(event.root)?.test;
      if (test) {
        const { result, reads = NO_READS } = event;
        test.end(
          result,
          remember(unpacked, reads, () => unpackReads(reads)),
          watcher.changes !== changes,
        );
        finished.push(test);
      }
      this.onEvent(event);
    };
    const tickets = [...attempts.keys()].map(({ ticket }) => ({
      ...ticket,
      isUrgent: readLastResult(run.workspace.root, ticket.entry.project)?.failsRun,
    }));
    await run.execute(tickets, {
      onEvent: take,
      signalOf: ({ entry }) => byRoot.get(entry.root)?.attempt.control.signal,
      others: { slotFolder: this.slotFolder, results: () => [] },
    });
    const distinct = new Map(finished.map(({ reads, ticket }) => [reads, ticket.searchPath]));
    const areNew = [...distinct].map(([reads, path]) => watchReads(watcher, reads, run.planner.world, path));
    if (areNew.includes(true) || watcher.changes !== changes) this.askForReview();
    else for (const test of finished) test.confirm();
  }

  private async conclude({ run: { workspace, options }, problems }: WatchedSelection): Promise<void> {
    const tests = [...this.tests.values()];
    const restless = tests.flatMap(({ isRestless, ticket }) =>
      isRestless ? `What ${ticket.test.name} reads changed during each of its runs, so its result may be stale.` : [],
    );
    const results = tests.flatMap(({ result }) => result ?? []);
    this.hasNews = false;
    const all = [...problems, ...restless];
    const finished = await finishRun({ workspace, options, results, problems: all, cwd: process.cwd() });
    for (const test of tests) test.result &&= asCached(test.result);
    this.onEvent({ type: 'verdict', finished });
  }
}

/** They are of files that have changed since. */
function forgetReports({ workspace, options }: Run): void {
  clearReports(reportsFolder(workspace.root, options));
}

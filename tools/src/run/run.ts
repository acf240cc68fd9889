import { CacheServer } from '../cache/server.js';
import { Store } from '../cache/store.js';
import { readCatalogue, readEntries, type Entry } from '../plan/catalogue.js';
import { Planner } from '../plan/planner.js';
import type { Environment } from '../process/run-process.js';
import type { TestResult } from '../report/result.js';
import type { RunOptions } from '../suite/run-options.js';
import { keepStateOutOfGit } from '../suite/state-folder.js';
import type { Workspace } from '../suite/workspace.js';
import { runTickets, type Execution } from './run-tickets.js';
import { issueTickets, type Ticket } from './tickets.js';

function openStore({ noCache, noRemoteCache, storeFolder, storeLimitMib }: RunOptions, env: Environment): Store {
  return new Store(noCache ? undefined : storeFolder, storeLimitMib, noRemoteCache ? undefined : CacheServer.of(env));
}

/** A workspace, opened under some options. It knows nothing of Nx or of a terminal, and `finishRun` ends it. */
export class Run {
  readonly store: Store;
  private catalogue?: Entry[];
  private byRoot?: Map<string, Entry>;

  private constructor(
    readonly workspace: Workspace,
    readonly options: RunOptions,
    readonly env: Environment,
    readonly planner: Planner,
  ) {
    this.store = openStore(options, env);
  }

  /** `relearn` distrusts what earlier runs found out about the tools. */
  static async open(workspace: Workspace, options: RunOptions, env: Environment, relearn = false): Promise<Run> {
    keepStateOutOfGit(workspace.stateFolder);
    return new Run(workspace, options, env, await Planner.open(workspace, options, env, relearn));
  }

  /** The same workspace under other options, as its files are now. */
  reopen(changes: Partial<RunOptions>): Promise<Run> {
    return Run.open(this.workspace, { ...this.options, ...changes }, this.env);
  }

  /** Every test, and the compile check of each library. */
  get entries(): Entry[] {
    return (this.catalogue ??= readCatalogue(this.planner.libraries));
  }

  /** Fixes the key of each of these tests. */
  plan(entries: readonly Entry[] = this.entries): Promise<Ticket[]> {
    return issueTickets(this.planner, entries);
  }

  /** Sets each ticket's `found`, for a caller with a cache of its own, which must tell apart the results of one key for different reads. */
  async lookUp(tickets: readonly Ticket[]): Promise<void> {
    const kept = this.planner.keptIn(this.store);
    await this.store.fetch(
      'results',
      tickets.flatMap(({ test, uncached }) => (uncached ? [] : test.key)),
    );
    for (const ticket of tickets) {
      const { place, hit } = await kept.find('results', ticket.test.key, ticket.searchPath);
      ticket.found = { place, readsKey: hit?.readsKey };
    }
  }

  /** Gives each ticket exactly one result, unless it is cancelled. A ticket may come from another process that opened the same run. */
  execute(tickets: readonly Ticket[], execution: Execution = {}): Promise<TestResult[]> {
    return runTickets(tickets, { ...execution, planner: this.planner, store: this.store, entryOf: this.entryOf });
  }

  /** Reads one test's directory where that is enough, since a suite may have thousands. */
  private readonly entryOf = ({ entry, test, isPlain }: Ticket): Entry | undefined => {
    if (isPlain) return readEntries(test.folder, this.planner.libraries).find(({ root }) => root === entry.root);
    this.byRoot ??= new Map(this.entries.map((each) => [each.root, each]));
    return this.byRoot.get(entry.root);
  };
}

import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Store } from '../cache/store.js';
import { remove } from '../files/write.js';
import type { Plan, Planner } from '../plan/planner.js';
import { endIdleKeepers } from '../process/run-process.js';
import type { TestResult } from '../report/result.js';
import type { RunOptions } from '../suite/run-options.js';
import type { Workspace } from '../suite/workspace.js';
import { execute } from './execute.js';
import { Run } from './run.js';
import { openScratch, type Scratch } from './scratch.js';

/** The files that a test reads from libraries, but for installed ones. */
export function libraryPaths(plan: Plan): string[] {
  const files = 'decided' in plan ? [] : [...(plan.tree?.files.values() ?? [])];
  return files.flatMap(({ file: { origin }, inPlace }) => (origin && !inPlace ? [origin.path] : []));
}

/** Runs tests whose results are nobody's but the caller's. All that it writes goes to a temporary folder: no record, no cache entry. */
export class PrivateRuns {
  readonly store: Store;
  private readonly idle: Scratch[] = [];
  private opened = 0;

  constructor(readonly folder: string) {
    this.store = new Store(join(folder, 'store'));
  }

  async planner(workspace: Workspace, options: RunOptions): Promise<Planner> {
    const harmless: RunOptions = { ...options, rewrite: false, updateSessions: false, cleanup: 'all' };
    return (await Run.open({ ...workspace, stateFolder: this.folder }, harmless, process.env)).planner;
  }

  /** Several may run at once, even of one test. */
  async execute(plan: Plan, planner: Planner, store: Store = this.store): Promise<TestResult> {
    const scratch = this.idle.pop() ?? this.newScratch(planner);
    try {
      return (await execute(plan, { planner, store, scratch }, () => undefined)).result;
    } finally {
      this.idle.push(scratch);
    }
  }

  private newScratch(planner: Planner): Scratch {
    const workRoot = join(this.folder, `work-${++this.opened}`);
    mkdirSync(workRoot);
    return openScratch(planner, workRoot);
  }
}

export async function withPrivateRuns<T>(use: (runs: PrivateRuns) => Promise<T>): Promise<T> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ada-private-')));
  const cleanUp = (): void => remove(folder);
  process.once('exit', cleanUp);
  try {
    return await use(new PrivateRuns(folder));
  } finally {
    await endIdleKeepers();
    process.off('exit', cleanUp);
    cleanUp();
  }
}

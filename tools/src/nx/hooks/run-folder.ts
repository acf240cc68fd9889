import { appendFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, readIfPresent, readJsonIfSound } from '../../files/read.js';
import { remove, writeAtomically, writeFile } from '../../files/write.js';
import type { GivenFlags } from '../../options/read.js';
import { isAlive } from '../../process/lock.js';
import type { Environment } from '../../process/run-process.js';
import type { TestResult } from '../../report/result.js';
import type { Ticket } from '../../run/tickets.js';
import type { RunOptions } from '../../suite/run-options.js';
import { stateFolderOf } from '../../suite/state-folder.js';
import { isGuarded } from '../../toolchain/environment.js';
import { namesInEnvFiles } from '../private/modules.js';

/** Tells executors which run they belong to. */
export const RUN_VARIABLE = 'NX_ADA_RUN';

/** What the start of an `nx` command leaves for its executors and its end. */
export interface NxRun {
  options: RunOptions & { storeFolder: string };
  flags: GivenFlags;
  tickets: Ticket[];
  problems: string[];
  /** Under `nx affected`, the roots of the tests that must run, whether or not Nx selects them. */
  due: string[];
  lease: string;
  /** The process of the `nx` command. */
  nxPid: number;
}

/** Any variable may hold a secret, so only those of the workspace's `.env` files are written with their values. */
type WrittenRun = NxRun & { variables: [name: string, value?: string][] };

const variables = (ofNx: boolean): [string, string | undefined][] =>
  Object.entries(process.env).filter(([name]) => name.startsWith('NX_') === ofNx);

/** What the processes of one Nx run share. It is removed when the run ends. */
export class RunFolder {
  readonly path: string;

  constructor(
    private readonly root: string,
    id = process.env[RUN_VARIABLE] ?? 'none',
  ) {
    this.path = join(stateFolderOf(realpathSync(root)), 'runs', id);
  }

  claim(nxPid: number): void {
    writeFile(join(this.path, `pid-${nxPid}`), '');
  }

  write(run: NxRun): void {
    const inFiles = namesInEnvFiles(this.root);
    const written: WrittenRun = {
      ...run,
      variables: variables(false).map(([name, value]) =>
        inFiles.has(name) && !isGuarded(name, value) ? [name, value] : [name],
      ),
    };
    writeAtomically(join(this.path, 'run.json'), JSON.stringify(written), { mode: 0o600 });
  }

  /**
   * The run, with the environment that its keys were made in: Nx adds a target's own `.env` files for a task that it
   * forks, but not for a batch. The values that were not written down are this process's.
   */
  read(): (NxRun & { env: Environment }) | undefined {
    const run = readJsonIfSound(join(this.path, 'run.json')) as WrittenRun | undefined;
    if (!run) return undefined;
    const passed = run.variables.map(([name, value = process.env[name]]) => [name, value] as const);
    return {
      ...run,
      env: Object.fromEntries([...variables(true), ...passed].filter(([, value]) => value !== undefined)),
    };
  }

  addResult(root: string, result: TestResult): void {
    // The leading line break ends a line that a killed writer left unfinished.
    appendFileSync(join(this.path, 'results.jsonl'), `\n${JSON.stringify([root, result])}\n`);
  }

  /** By project root. */
  results(): Map<string, TestResult> {
    const bytes = readIfPresent(join(this.path, 'results.jsonl')) ?? Buffer.alloc(0);
    const results = new Map<string, TestResult>();
    for (let start = 0, end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start)) {
      try {
        if (end > start) results.set(...(JSON.parse(bytes.toString('utf8', start, end)) as [string, TestResult]));
      } catch {
        // Its test is reported as having no result.
      }
    }
    return results;
  }

  /** Also removes what killed runs left. */
  remove(): void {
    remove(this.path);
    const runs = join(this.path, '..');
    for (const id of namesIn(runs)) {
      const pid = namesIn(join(runs, id)).find((name) => name.startsWith('pid-'));
      if (pid && !isAlive(Number(pid.slice('pid-'.length)))) remove(join(runs, id));
    }
  }
}

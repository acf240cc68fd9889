import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { namesIn, readJsonIfSound } from '../../files/read.js';
import { remove, writeAtomically, writeFile } from '../../files/write.js';
import { isAlive } from '../../process/lock.js';
import { EventLog } from '../../run/events.js';
import type { RunPlan } from '../../run/run-plan.js';
import type { Workspace } from '../../suite/workspace.js';

/** Tells executors which run they belong to. */
export const RUN_VARIABLE = 'NX_ADA_RUN';

export interface NxRun extends RunPlan {
  lease: string;
  /** The process of the `nx` command. */
  nxPid: number;
}

/** What the processes of one Nx run share. It is removed when the run ends. */
export class RunFolder {
  readonly path: string;

  constructor(
    private readonly workspace: Workspace,
    id: string,
  ) {
    this.path = join(workspace.stateFolder, 'runs', id);
  }

  write(run: NxRun): void {
    writeAtomically(join(this.path, 'run.json'), JSON.stringify(run));
    writeFile(join(this.path, `pid-${run.nxPid}`), '');
  }

  read(): NxRun | undefined {
    return readJsonIfSound(join(this.path, 'run.json')) as NxRun | undefined;
  }

  events({ options }: RunPlan): EventLog {
    return new EventLog(options.eventFile ?? join(this.path, 'events.jsonl'));
  }

  /** Also removes what killed runs left. */
  remove(): void {
    remove(this.path);
    const runs = join(this.workspace.stateFolder, 'runs');
    for (const id of namesIn(runs)) {
      const pid = namesIn(join(runs, id)).find((name) => name.startsWith('pid-'));
      if (pid && !isAlive(Number(pid.slice('pid-'.length)))) remove(join(runs, id));
    }
  }
}

export function keepStateOutOfGit({ stateFolder }: Workspace): void {
  const file = join(stateFolder, '.gitignore');
  if (!existsSync(file)) writeFile(file, '*\n');
}

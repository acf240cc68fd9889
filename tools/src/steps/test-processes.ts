import { mkdtempSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { TestError } from '../errors.js';
import { inputOf, readInput, type InputFile } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import { remove } from '../files/write.js';
import type { Libraries } from '../library/libraries.js';
import type { Observation } from '../observe/observation.js';
import { statOf } from '../observe/world.js';
import type { ProcessEvent } from '../process/events.js';
import type { Command, Ending, Environment } from '../process/run-process.js';
import type { ClientFiles } from '../projects/client-files.js';
import type { Stage } from '../staging/stage.js';
import type { DeclaredEnvironment } from '../toolchain/environment.js';
import { variablesNamedIn } from '../toolchain/named-variables.js';

const LEAST_FREE_BLOCKS = 64;
const SCRIPT_NAME = /\.(sh|bash|py|pl|rb|mk|[cm]?js)$|(^|\/)(GNU)?[Mm]akefile$/;
const MAX_SCRIPT_BYTES = 2 ** 20;

const isScript = (path: string, { bytes }: InputFile): boolean =>
  SCRIPT_NAME.test(path) || bytes.toString('latin1', 0, 2) === '#!';

function withheldVariableError(name: string): TestError {
  return new TestError(
    `The test asks for the variable ${name}, which is set, but which nx-ada does not pass on. ` +
      `To let it through, add "env": [${JSON.stringify(name)}] to workspace.json. Or else unset it.`,
  );
}

export interface ProcessSetting {
  client: ClientFiles;
  libraries: Libraries;
  stage: Stage;
  /** The variables that the test has declared. */
  env: Environment;
  declared: DeclaredEnvironment;
  observed: Observation;
  /** For files that outlive the test but not the run. */
  tempFolder: string;
}

/** What the processes of one test are given, and what is learnt from watching them. */
export class TestProcesses {
  /** The TMPDIR of the user's code, which neither tools nor other tests use. */
  ownTemp: string | undefined;

  constructor(private readonly setting: ProcessSetting) {}

  environment(isOwnCode: boolean): Environment {
    const { env, tempFolder } = this.setting;
    if (!isOwnCode) return { ...env, TMPDIR: tempFolder };
    return { ...env, TMPDIR: (this.ownTemp ??= mkdtempSync(join(tempFolder, 't'))) };
  }

  /** Takes note of what a process read. Throws if its ending does not count. */
  review({ env, args, isOwnCode }: Command, { events, stopped }: Ending): void {
    const { observed, declared } = this.setting;
    observed.take(events, !isOwnCode);
    if (stopped === 'killed') observed.doubt ??= 'the record of what it read may have been lost';
    if (stopped === 'hindered') {
      observed.wasHindered = true;
      throw new TestError('A process could not go on while it was observed.');
    }
    // A program whose last write failed may well exit with 0, and what its probes lost would then look like a pass.
    if (isOwnCode && statfsSync(this.setting.tempFolder).bavail < LEAST_FREE_BLOCKS)
      throw new TestError('The disk filled up while the test ran. Free some space, or set TMPDIR.');
    if (!isOwnCode) return;
    for (const name of [...this.askedByPrograms(events), ...this.namedByScripts(args, events)]) {
      if (!declared.isLoose(name)) continue;
      if (declared.withholds(name, env)) throw withheldVariableError(name);
      observed.addVariable(name);
    }
  }

  /** Other people's programs ask for many variables that they can do without. */
  private askedByPrograms(events: readonly ProcessEvent[]): string[] {
    const homes = [...this.setting.stage.roots, this.setting.libraries.workspace.root];
    return events.flatMap(({ action, stamp: name, subject: program }) =>
      action === 'asks for variable' && homes.some((home) => isWithin(home, program)) ? name : [],
    );
  }

  /** A script takes all its variables at once, so the keeper cannot see it ask. To name one is to ask for it. */
  private namedByScripts(args: readonly string[], events: readonly ProcessEvent[]): string[] {
    const { client, libraries } = this.setting;
    const inWorkspace = events.flatMap(({ action, subject: path }): [string, InputFile][] => {
      if (action !== 'reads' && action !== 'looks') return [];
      if (
        !isWithin(libraries.workspace.root, path) ||
        path.includes('/node_modules/') ||
        path.includes('/site-packages/')
      )
        return [];
      const stats = statOf('file', path);
      return stats?.isFile() && stats.size < MAX_SCRIPT_BYTES ? [[path, readInput(path)]] : [];
    });
    const scripts = [...client.files, ...inWorkspace].flatMap(([path, file]) => (isScript(path, file) ? file : []));
    return [...scripts, inputOf(args.join(' '))].flatMap(variablesNamedIn);
  }

  close(): void {
    if (this.ownTemp !== undefined) remove(this.ownTemp);
  }
}

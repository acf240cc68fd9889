import { mkdtempSync, statfsSync } from 'node:fs';
import { join } from 'node:path';
import { TestError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import { remove } from '../files/write.js';
import type { Observation } from '../observe/observation.js';
import type { Command, Ending, Environment } from '../process/run-process.js';
import { showingVariables } from '../process/variables.js';
import type { DeclaredEnvironment } from '../toolchain/environment.js';

const LEAST_FREE_BLOCKS = 64;

export function withheldVariableError(name: string): TestError {
  return new TestError(
    `The test asks for the variable ${name}, which is set, but which nx-ada does not pass on. ` +
      `To let it through, add "env": [${JSON.stringify(name)}] to workspace.json. Or else unset it.`,
  );
}

export interface ProcessSetting {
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

  /** A program in `homes` is the user's own. */
  constructor(
    private readonly setting: ProcessSetting,
    private readonly homes: readonly string[],
  ) {}

  environment(isOwnCode: boolean): Environment {
    const { env, tempFolder } = this.setting;
    if (!isOwnCode) return { ...env, TMPDIR: tempFolder };
    return { ...showingVariables(env), TMPDIR: (this.ownTemp ??= mkdtempSync(join(tempFolder, 't'))) };
  }

  /** Takes note of what a process read. Throws if its ending does not count. */
  review({ env }: Command, { events, stopped }: Ending): void {
    const { observed, declared } = this.setting;
    const isOwnCode = env.TMPDIR === this.ownTemp;
    observed.take(events, !isOwnCode);
    if (stopped === 'killed') observed.doubt ??= 'the record of what it read may have been lost';
    if (stopped === 'hindered') {
      observed.wasHindered = true;
      throw new TestError('A process could not go on while it was observed.');
    }
    // A program whose last write failed may well exit with 0, and what its probes lost would then look like a pass.
    if (isOwnCode && statfsSync(this.setting.tempFolder).bavail < LEAST_FREE_BLOCKS)
      throw new TestError('The disk filled up while the test ran. Free some space, or set TMPDIR.');
    for (const { action, stamp: name, subject: program } of events) {
      if (action !== 'asks for variable' || !this.homes.some((home) => isWithin(home, program))) continue;
      if (declared.withholds(name, env)) throw withheldVariableError(name);
      if (declared.isLoose(name)) observed.addVariable(name);
    }
  }

  close(): void {
    if (this.ownTemp !== undefined) remove(this.ownTemp);
  }
}

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeFile } from '../files/write.js';
import { why3 } from '../toolchain/why3.js';
import type { TestRun } from './test-run.js';

/** The program and leading arguments of a Why3 command that uses our own configuration and the test's theories. */
export async function why3Command(run: TestRun, subcommand: string): Promise<[program: string, args: string[]]> {
  const { path, facts } = await run.setting.tools.require(why3);
  const configuration = join(run.setting.stage.roots[1], 'why3.conf');
  if (!existsSync(configuration)) {
    writeFile(configuration, facts.configuration.replace(/^(running_provers_max = ).*$/m, `$1${run.setting.cores}`));
  }
  return [path, [subcommand, '-C', configuration, '-L', '.']];
}

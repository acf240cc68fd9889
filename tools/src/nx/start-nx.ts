import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { UsageError } from '../errors.js';
import { readJsonIfSound } from '../files/read.js';
import { remove } from '../files/write.js';
import { runProcess } from '../process/run-process.js';
import type { Run } from '../run/run.js';
import { isReadOnly } from '../suite/state-folder.js';
import { HANDED_OVER, type HandedOver } from './command-line.js';
import { nxScriptFor } from './private/modules.js';

/** The settings under which Nx starts fastest, and leaves nothing behind. */
export const QUICK_NX = {
  NX_DAEMON: 'false',
  NX_ISOLATE_PLUGINS: 'false',
  NX_TUI: 'false',
  FORCE_COLOR: '0',
  NO_COLOR: '1',
};

/** Nx prints what every test printed. */
const MAX_NX_OUTPUT_MIB = 1024;

/**
 * Runs an `nx` command that leaves its answer in a JSON file, which `argsFor` is told of. `read` gives undefined for an
 * answer that will not do, and the error then quotes Nx.
 */
export async function askNx<T>(
  { workspace: { root, stateFolder }, options, env }: Run,
  argsFor: (file: string) => string[],
  read: (answer: unknown, status: number) => T | undefined,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'nx-ada-run-'));
  const cleanUp = (): void => remove(folder);
  process.once('exit', cleanUp);
  try {
    const resultsFile = join(folder, 'answer.json');
    const variables = {
      // Nx keeps its own data in the workspace unless told otherwise.
      ...(isReadOnly(root) && {
        NX_CACHE_DIRECTORY: join(stateFolder, 'nx-cache'),
        NX_WORKSPACE_DATA_DIRECTORY: join(stateFolder, 'nx-data'),
      }),
      ...env,
      ...QUICK_NX,
      [HANDED_OVER]: JSON.stringify({ options, resultsFile } satisfies HandedOver),
    };
    const command = { program: process.execPath, args: [nxScriptFor(root), ...argsFor(resultsFile)], cwd: root };
    const { exitCode, output } = await runProcess({ ...command, env: variables, outputLimitMib: MAX_NX_OUTPUT_MIB });
    const status = exitCode ?? 1;
    const answer = read(readJsonIfSound(resultsFile), status);
    if (answer !== undefined) return answer;
    const said = stripVTControlCharacters(output.subarray(-(2 ** 16)).toString())
      .trim()
      .split('\n')
      .slice(-40)
      .join('\n');
    throw new UsageError(`Nx ended with status ${status}, before it had done its work. It said:\n${said}`);
  } finally {
    process.off('exit', cleanUp);
    cleanUp();
  }
}

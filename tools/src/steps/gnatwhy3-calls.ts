import { basename, delimiter } from 'node:path';
import { TestFailure } from '../errors.js';
import { remember } from '../files/memo.js';
import { readIfPresent } from '../files/read.js';
import { CoreShare } from '../process/core-share.js';
import { intercept, type InterceptedCall } from '../process/intercept.js';
import type { Ending, Environment } from '../process/run-process.js';
import { gnatprove, hasKnownCalls } from '../toolchain/gnatprove.js';
import { readProofRequest } from '../toolchain/gnatwhy3/request.js';
import { ProverServer } from '../toolchain/gnatwhy3/server.js';
import { ProofReuse } from './proof-reuse.js';
import type { TestRun } from './test-run.js';

/** gnat2why starts gnatwhy3 through this program, once for each subprogram, and looks for it on PATH. */
const WRAPPER = 'spark_semaphore_wrapper';
const WRAPPED = ['gnatwhy3', 'spark_memcached_wrapper'];

/** With `-j 1` gnatwhy3 still hands all its goals to the server at once, but tries the provers on each in turn. */
function commandOf({ args }: InterceptedCall): string[] {
  // Release 14 first names its semaphore.
  const command = args.slice(WRAPPED.includes(args[0] ?? '') ? 0 : 1);
  return command.map((given, index) => (command[index - 1] === '-j' ? '1' : given));
}

/** In a split, the source that the gnat2why with this process id works on. */
function sourceOf(pid: string, { setting: { test } }: TestRun): string {
  const files = test.variant?.files ?? [];
  const args = files.length > 0 ? readIfPresent(`/proc/${pid}/cmdline`)?.toString().split('\0') : [];
  return args?.map((given) => basename(given)).find((name) => files.includes(name)) ?? '';
}

export function subprogramTally({ gnatwhy3Calls: calls }: TestRun): { proved: number; reused: number } | undefined {
  const reused = [...calls.values()].filter(({ isReused }) => isReused).length;
  return calls.size === 0 ? undefined : { proved: calls.size - reused, reused };
}

/**
 * Runs gnatprove, and stands between it and gnatwhy3. A subprogram that was proved before is answered from the store.
 * The others are proved on the test's cores, and on those that the rest of the run leaves idle.
 */
export async function execGnatprove(run: TestRun, args: readonly string[], env: Environment): Promise<Ending> {
  const { tools, options, cores, borrowCore, tempFolder } = run.setting;
  const { path, facts } = await tools.require(gnatprove);
  // Only a real proof writes a session.
  if (!hasKnownCalls(facts) || options.updateSessions) return run.exec(path, args, { anyStatus: true, env });

  const server = new ProverServer();
  const share = new CoreShare(cores, borrowCore, (available) => server.resize(available));
  const reuse = new ProofReuse(run);
  const handle = async (call: InterceptedCall): Promise<string | Buffer> => {
    const [gnatwhy3 = '', socket = '', parent = ''] = call.words;
    const source = sourceOf(parent, run);
    const command = commandOf(call);
    const request = readProofRequest(command, call.cwd);
    const { answer, offer } = await reuse.lookUp(request, gnatwhy3);
    const name = `${source} ${basename(command.at(-1) ?? '')}`;
    remember(run.gnatwhy3Calls, name, () => ({ source, isReused: answer !== undefined }));
    if (answer !== undefined) return answer;
    // A server elsewhere is the user's own.
    const own = command.includes('--socket') ? (command[command.indexOf('--socket') + 1] ?? '') : socket;
    if (own.startsWith(tempFolder)) server.reach(own);
    const output = await share.run(() => call.run(command));
    offer?.(output.toString());
    return output;
  };
  const calls = await intercept(tempFolder, WRAPPER, ['$(command -v gnatwhy3)', '$GNATPROVE_SOCKET', '$PPID'], handle);
  try {
    const widened = args.map((given) => (given === `-j${cores}` ? `-j${share.available}` : given));
    const PATH = [calls.folder, run.setting.env.PATH].join(delimiter);
    const ending = await run.exec(path, widened, { anyStatus: true, env: { ...env, PATH } });
    reuse.keep();
    return ending;
  } catch (error) {
    // After a timeout the next run goes on from here. After a kill, what the provers read may not be known.
    if (error instanceof TestFailure) reuse.keep();
    throw error;
  } finally {
    server.close();
    await calls.close();
  }
}

import { isAlive } from '../../process/lock.js';
import type { Environment } from '../../process/run-process.js';
import { resultLine } from '../../report/console.js';
import type { TestResult } from '../../report/result.js';
import { Run } from '../../run/run.js';
import type { Workspace } from '../../suite/workspace.js';
import { printToUser } from '../private/processes.js';
import { runSelection } from '../run-selection.js';
import type { NxRun } from './run-folder.js';

/**
 * Runs the affected tests that Nx did not select. It selects by the inputs that it hashes, and drops ignored files
 * first. To give every test all the files that it might read would leave Nx's cache with no hits.
 */
export async function catchUp(
  workspace: Workspace,
  { options, nxPid, env }: NxRun & { env: Environment },
  roots: ReadonlySet<string>,
): Promise<TestResult[]> {
  if (roots.size === 0) return [];
  await printToUser(
    `\nnx-ada: the changes can affect ${roots.size} more of the tests than Nx can see, so they run now. ` +
      '"run-tests --affected" runs all in one go.\n',
    nxPid,
  );
  // The daemon outlives an interrupted command. When we exit, the reaper ends every process that we started.
  const watch = setInterval(() => isAlive(nxPid) || process.exit(130), 100);
  try {
    const run = await Run.open(workspace, options, env);
    const entries = run.entries.filter(({ root }) => roots.has(root));
    return await runSelection(run, entries, (event) => {
      if (event.type === 'result') void printToUser(`${resultLine(event.result)}\n`, nxPid);
    });
  } finally {
    clearInterval(watch);
  }
}

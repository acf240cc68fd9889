import type { PreTasksExecutionContext } from '@nx/devkit';
import { UsageError } from '../errors.js';
import { isFolder } from '../files/read.js';
import { readCatalogue, type Entry } from '../plan/catalogue.js';
import { Planner } from '../plan/planner.js';
import { issueTickets, type RunPlan } from '../run/run-plan.js';
import { mustExecute } from '../suite/run-options.js';
import { isReadOnly } from '../suite/state-folder.js';
import { DEFAULT_TESTS, loadWorkspace } from '../suite/workspace.js';
import { refuseUntestedChanges } from './affected-guard.js';
import { refuseStaleGraph } from './graph-record.js';
import { storeFolderFor } from './internals.js';
import { readInvocation, storeLimitBytes } from './invocation.js';
import { publishKeys } from './key-files.js';
import { keepStateOutOfGit, RUN_VARIABLE, RunFolder } from './run-folder.js';
import { findNxProcess } from './terminal.js';

export async function planRun(planner: Planner, entries: readonly Entry[]): Promise<RunPlan> {
  return {
    options: planner.options,
    storeFolder: storeFolderFor(planner.workspace.root, process.env),
    storeLimitBytes: storeLimitBytes(process.env),
    missingRequiredTools: planner.missingRequiredTools(),
    tickets: await issueTickets(planner, entries),
  };
}

/** Runs before Nx hashes any task, and fixes the key of every test. */
export async function beforeRun({
  id,
  workspaceRoot,
  argv,
  nxJsonConfiguration,
}: PreTasksExecutionContext): Promise<void> {
  const workspace = loadWorkspace(workspaceRoot);
  // Nx exits with 0 when it finds nothing to run.
  if (!isFolder(workspace.testsRoot) && workspace.tests !== DEFAULT_TESTS) {
    throw new UsageError(
      `workspace.json: tests: there is no folder ${workspace.testsRoot}. Mend the path, or make the folder.`,
    );
  }
  keepStateOutOfGit(workspace);
  const options = readInvocation(argv, process.env, workspace.root);
  const planner = await Planner.open(workspace, options, process.env, options.noCache);
  const entries = readCatalogue(planner.libraries);
  refuseStaleGraph(workspace, entries);
  await refuseUntestedChanges(argv, planner.libraries, nxJsonConfiguration.defaultBase ?? 'main');

  const plan = await planRun(planner, entries);
  const nxPid = findNxProcess(argv, workspace.root);
  const lease = await publishKeys(workspace, plan, nxPid);
  new RunFolder(workspace, id).write({ ...plan, lease, nxPid });
  process.env[RUN_VARIABLE] = id;
  // Nx cannot see the keys of a read-only checkout, so there only our own store may answer.
  if (mustExecute(options) || isReadOnly(workspace.root)) process.env.NX_SKIP_NX_CACHE = 'true';
}

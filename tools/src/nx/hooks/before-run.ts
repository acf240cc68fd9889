import type { PreTasksExecutionContext } from '@nx/devkit';
import { UsageError } from '../../errors.js';
import { isFolder } from '../../files/read.js';
import { Planner } from '../../plan/planner.js';
import { surveyOf, type RunPlan, type Survey } from '../../run/run-plan.js';
import { mustExecute, type RunOptions } from '../../suite/run-options.js';
import { isReadOnly } from '../../suite/state-folder.js';
import { DEFAULT_TESTS, loadWorkspace, type Workspace } from '../../suite/workspace.js';
import { refuseUntestedChanges } from './affected-guard.js';
import { refuseStaleGraph } from '../graph/graph-record.js';
import { takeEarlySurvey } from '../graph/head-start.js';
import { storeFolderFor } from '../internals.js';
import { readInvocation, storeLimitBytes } from '../invocation.js';
import { publishKeys } from './key-files.js';
import { keepStateOutOfGit, RUN_VARIABLE, RunFolder } from './run-folder.js';
import { findNxProcess, runIdOf } from '../terminal.js';

export function planRun(workspace: Workspace, options: RunOptions, survey: Survey): RunPlan {
  return {
    options,
    storeFolder: storeFolderFor(workspace.root, process.env),
    storeLimitBytes: storeLimitBytes(process.env),
    ...survey,
  };
}

/** Runs before Nx hashes any task, and fixes the key of every test. */
export async function beforeRun({
  id,
  workspaceRoot,
  argv,
  nxJsonConfiguration,
}: PreTasksExecutionContext): Promise<void> {
  // Nx loads executors with require, and ours are ES modules.
  if (!process.features.require_module)
    throw new UsageError(`nx-ada needs Node 20.19 or 22.12 at least, but this is ${process.version}. Upgrade Node.`);
  const workspace = loadWorkspace(workspaceRoot);
  // Nx exits with 0 when it finds nothing to run.
  if (!isFolder(workspace.testsRoot) && workspace.tests !== DEFAULT_TESTS) {
    throw new UsageError(
      `workspace.json: tests: there is no folder ${workspace.testsRoot}. Mend the path, or make the folder.`,
    );
  }
  keepStateOutOfGit(workspace);
  const options = readInvocation(argv, process.env, workspace.root);
  let survey = takeEarlySurvey(workspace, options);
  // An early survey is of the very library that the graph follows.
  if (!survey) {
    const planner = await Planner.open(workspace, options, process.env, options.noCache);
    await refuseUntestedChanges(argv, planner.libraries, nxJsonConfiguration.defaultBase ?? 'main');
    survey = await surveyOf(planner);
  }
  refuseStaleGraph(
    workspace,
    Object.values(survey.tickets).flatMap((ticket) => ticket?.entry ?? []),
  );

  const plan = planRun(workspace, options, survey);
  const nxPid = findNxProcess(argv, workspace.root);
  const lease = await publishKeys(workspace, plan, nxPid);
  new RunFolder(workspace, runIdOf(id)).write({ ...plan, lease, nxPid });
  process.env[RUN_VARIABLE] = runIdOf(id);
  // Nx cannot see the keys of a read-only checkout, so there only our own store may answer.
  if (mustExecute(options) || isReadOnly(workspace.root)) process.env.NX_SKIP_NX_CACHE = 'true';
}

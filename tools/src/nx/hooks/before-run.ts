import type { PreTasksExecutionContext } from '@nx/devkit';
import { UsageError } from '../../errors.js';
import { ownFlags } from '../../options/read.js';
import { Run } from '../../run/run.js';
import { mustExecute } from '../../suite/run-options.js';
import { isReadOnly } from '../../suite/state-folder.js';
import { loadWorkspace, requireTestsRoot } from '../../suite/workspace.js';
import { dueUnderNx } from '../affected-projects.js';
import { affectedCommandIn, namesTarget, optionsFrom, sourcesUnderNx } from '../command-line.js';
import { refuseStaleGraph } from '../graph/graph-record.js';
import { UPDATE_SESSION } from '../graph/projects.js';
import { publishKeys } from '../private/key-files.js';
import { findNxProcess, runIdOf } from '../private/processes.js';
import { clearEarlierReports } from './earlier-reports.js';
import { RUN_VARIABLE, RunFolder } from './run-folder.js';

/** Runs before Nx hashes any task, and fixes the key of every test. */
export async function beforeRun({ id, workspaceRoot, argv }: PreTasksExecutionContext): Promise<void> {
  const nxPid = findNxProcess(argv, workspaceRoot);
  const folder = new RunFolder(workspaceRoot, runIdOf(id));
  folder.claim(nxPid);
  clearEarlierReports(argv, workspaceRoot, nxPid);
  // Nx loads executors with require, and ours are ES modules.
  if (!process.features.require_module)
    throw new UsageError(`nx-ada needs Node 20.19 or 22.12 at least, but this is ${process.version}. Upgrade Node.`);
  const workspace = loadWorkspace(workspaceRoot);
  requireTestsRoot(workspace);
  const sources = sourcesUnderNx(argv, workspace.root, process.env);
  const options = optionsFrom(sources);
  // Whoever asks for a test's sessions wants them, however large it is.
  if (namesTarget(argv, [UPDATE_SESSION])) options.discriminants.push('large');
  const run = await Run.open(workspace, options, process.env, options.noCache);
  const affected = affectedCommandIn(argv);
  const due = affected === undefined ? [] : await dueUnderNx(run, affected, sources.flags);
  refuseStaleGraph(workspace, run.entries);

  const tickets = await run.plan();
  await run.lookUp(tickets);
  const lease = await publishKeys(workspace, options.storeFolder, tickets, nxPid);
  folder.write({
    options,
    flags: ownFlags(sources.flags),
    tickets,
    problems: run.planner.missingTools(),
    due: due.map(({ root }) => root),
    lease,
    nxPid,
  });
  process.env[RUN_VARIABLE] = runIdOf(id);
  // Nx cannot see the keys of a read-only checkout, so there only our own store may answer.
  if (mustExecute(options) || isReadOnly(workspace.root)) process.env.NX_SKIP_NX_CACHE = 'true';
}

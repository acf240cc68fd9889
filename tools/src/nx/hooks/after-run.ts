import { join } from 'node:path';
import type { PostTasksExecutionContext } from '@nx/devkit';
import type { Store } from '../../cache/store.js';
import { UsageError } from '../../errors.js';
import { remarkLines, resultLine, statusLines } from '../../report/console.js';
import { plainResult, type TestResult } from '../../report/result.js';
import { writeReports } from '../../report/write-reports.js';
import { byName, concludeDrivers, reasonsToFail } from '../../run/conclude.js';
import { asCached, isReusable, readLastRecord, readLastResult, storedRecord } from '../../run/record.js';
import { openStore, rememberDurations, type Ticket } from '../../run/run-plan.js';
import { loadWorkspace, type Workspace } from '../../suite/workspace.js';
import { endLease, retireKey } from './key-files.js';
import { UPDATE_SESSION } from '../graph/projects.js';
import { RunFolder, type NxRun } from './run-folder.js';
import { printToUser, runIdOf } from '../terminal.js';

/** Nx's word that a task succeeded counts only if the result that came with it has this run's key. */
function resultOfSuccess(workspace: Workspace, run: NxRun, store: Store, { entry, test }: Ticket): TestResult {
  const restored = readLastResult(workspace.root, entry.project);
  if (restored?.key === test.key && isReusable(restored) && !restored.isLate) {
    // The store alone must be enough for a machine that gets a copy of it.
    const record =
      store.folder === undefined || store.has('results', test.key)
        ? undefined
        : readLastRecord(workspace.root, entry.project);
    if (record?.result.key === test.key) store.put('results', test.key, record);
    return asCached(restored);
  }
  retireKey(run, test.key);
  const message =
    "Nx's cache held no usable result for these inputs. Run the test again. " +
    'If this stays, check that no targetDefaults in nx.json replace its inputs or outputs.';
  const stored = restored?.isLate ? undefined : storedRecord(store, test.key);
  return stored?.result ?? plainResult(test, 'ERROR', message);
}

/** Runs after the last task, and gives every test of the run exactly one result. */
export async function afterRun({ id, workspaceRoot, taskResults }: PostTasksExecutionContext): Promise<void> {
  const workspace = loadWorkspace(workspaceRoot);
  const folder = new RunFolder(workspace, runIdOf(id));
  const run = folder.read();
  if (!run)
    throw new UsageError(`${folder.path} was removed during the run, so its results cannot be trusted. Run it again.`);
  endLease(workspace, run.lease);
  const store = openStore(run);
  const events = folder.events(run);
  const results = new Map(
    events.readNew().flatMap((event) => (event.type === 'result' ? [[event.project, event.result] as const] : [])),
  );
  const unreported = new Map<string, TestResult>();
  let nxFails = false;
  for (const { task, status } of Object.values(taskResults)) {
    const ticket = run.tickets[task.projectRoot ?? ''];
    const succeeded = status === 'success' || status.includes('cache');
    nxFails ||= !succeeded;
    if (
      !ticket ||
      results.has(ticket.entry.project) ||
      ![...ticket.entry.targets, UPDATE_SESSION].includes(task.target.target)
    )
      continue;
    const lost = plainResult(
      ticket.test,
      'ERROR',
      'The run ended, or its executor died, before the test had a result.',
    );
    unreported.set(ticket.entry.project, succeeded ? resultOfSuccess(workspace, run, store, ticket) : lost);
  }
  events.append(...[...unreported].map(([project, result]) => ({ type: 'result' as const, project, result })));
  folder.remove();

  const all = [...results.values(), ...unreported.values()].sort(byName);
  // A run of other plugins' tasks leaves our last reports alone, but an empty run must not pass them off as its own.
  if (all.length === 0 && Object.keys(taskResults).length > 0) return;
  rememberDurations(workspace, all);
  store.trim();
  if (run.options.eventFile) return;

  const problems = [
    ...reasonsToFail(all, run.missingRequiredTools, workspace.root),
    ...(await concludeDrivers(all, run.options, workspace.root)),
  ];
  writeReports(join(workspace.root, 'out'), all, { root: workspace.root, problems });
  const failures = all.filter(({ failsRun }) => failsRun);
  const lines = [
    '',
    'Summary:',
    ...statusLines(all),
    ...remarkLines(all),
    ...failures.map((result) => resultLine(result)),
    '',
  ];
  await printToUser(lines.join('\n'), run.nxPid);
  const reasons = [...problems, ...(nxFails ? [] : failures.map((result) => resultLine(result)))];
  if (reasons.length > 0) throw new UsageError(reasons.join('\n'));
}

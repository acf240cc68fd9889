import type { PostTasksExecutionContext, TaskResult } from '@nx/devkit';
import { UsageError } from '../../errors.js';
import { writeAtomically } from '../../files/write.js';
import { resultLine, summaryLines } from '../../report/console.js';
import { plainResult, type TestResult } from '../../report/result.js';
import { finishRun } from '../../run/finish.js';
import { asCached, isReusable, keepRecord, readLastRecord, readLastResult } from '../../run/record.js';
import { Run } from '../../run/run.js';
import type { Ticket } from '../../run/tickets.js';
import { reportsFolder } from '../../suite/run-options.js';
import { loadWorkspace, type Workspace } from '../../suite/workspace.js';
import { handedOverIn } from '../command-line.js';
import { COVERAGE_REPORT, UPDATE_SESSION } from '../graph/projects.js';
import { endLease, retireKey } from '../private/key-files.js';
import { printToUser, runIdOf } from '../private/processes.js';
import { catchUp } from './catch-up.js';
import { settleEarlierReports } from './earlier-reports.js';
import { RunFolder, type NxRun } from './run-folder.js';

const LOST = 'The run ended, or its executor died, before the test had a result.';

const succeeded = ({ status }: TaskResult): boolean => status === 'success' || status.includes('cache');

/**
 * The results of the tasks that Nx took from its cache. Its word counts only if the record that it restored has this
 * run's key. It has not where `targetDefaults` replace our inputs or outputs, and those tests are run now.
 */
async function resultsOfHits(workspace: Workspace, { options }: NxRun, hits: readonly Ticket[]): Promise<TestResult[]> {
  const results: TestResult[] = [];
  const [doubted, unchecked]: [Ticket[], Ticket[]] = [[], []];
  for (const ticket of hits) {
    const restored = readLastResult(workspace.root, ticket.entry.project);
    if (restored?.key !== ticket.test.key || !isReusable(restored) || restored.isLate) {
      retireKey(options.storeFolder, ticket.test.key);
      doubted.push(ticket);
    } else if (restored.readsKey === ticket.found?.readsKey) results.push(asCached(restored));
    else unchecked.push(ticket);
  }
  if (results.length === hits.length) return results;
  const run = await Run.open(workspace, options, process.env);
  // These came from a cache that only Nx speaks to. Once they are in the store, it checks their reads.
  for (const { entry, test, found } of unchecked) {
    const record = found?.readsKey === undefined ? readLastRecord(workspace.root, entry.project) : undefined;
    if (record?.result.key === test.key) keepRecord(run.planner.keptIn(run.store), found?.place ?? test.key, record);
  }
  const roots = new Set(doubted.map(({ entry }) => entry.root));
  // They are planned again, as the tasks that they wait for may have written their inputs.
  const again = roots.size === 0 ? [] : await run.plan(run.entries.filter(({ root }) => roots.has(root)));
  return [...results, ...(await run.execute([...unchecked, ...again]))];
}

/** Runs after the last task, and gives every test of the run exactly one result. */
export async function afterRun({ id, workspaceRoot, argv, taskResults }: PostTasksExecutionContext): Promise<void> {
  const workspace = loadWorkspace(workspaceRoot);
  const folder = new RunFolder(workspaceRoot, runIdOf(id));
  const run = folder.read();
  if (!run)
    throw new UsageError(`${folder.path} was removed during the run, so its results cannot be trusted. Run it again.`);
  endLease(workspace, run.lease);
  const tasks = Object.values(taskResults);
  const tickets = new Map(run.tickets.map((ticket) => [ticket.entry.root, ticket]));
  const reported = folder.results();
  const hits = new Set<Ticket>();
  // Nx says nothing of the tasks that it skips after a failure, and they may be ours.
  const failed = tasks.find((each) => !succeeded(each));
  for (const ended of tasks) {
    const { task } = ended;
    const ticket = tickets.get(task.projectRoot ?? '');
    if (
      !ticket ||
      reported.has(ticket.entry.root) ||
      ![...ticket.entry.targets, UPDATE_SESSION].includes(task.target.target)
    )
      continue;
    if (succeeded(ended)) hits.add(ticket);
    else reported.set(ticket.entry.root, plainResult(ticket.test, 'ERROR', LOST));
  }
  const ran = new Set([...reported.keys(), ...[...hits].map(({ entry }) => entry.root)]);
  // After a failure Nx may have left tests out on purpose: at --nx-bail, or if they wait for the task that failed.
  const isCutShort = tasks.some(
    (each) =>
      !succeeded(each) && (argv.some((word) => /^--nx-?bail/i.test(word)) || !ran.has(each.task.projectRoot ?? '')),
  );
  const missed = new Set(isCutShort ? [] : run.due.filter((root) => !ran.has(root)));
  // A run of other plugins' tasks leaves our last reports alone, but an empty run must not pass them off as its own.
  const isOthers = ran.size + missed.size === 0 && tasks.length > 0;
  const mayRestore = isOthers && !failed && tasks.every(({ task }) => task.target.target !== COVERAGE_REPORT);
  settleEarlierReports(workspaceRoot, run.nxPid, mayRestore ? reportsFolder(workspace.root, run.options) : undefined);
  folder.remove();
  if (isOthers) return;

  const results = [
    ...reported.values(),
    ...(await resultsOfHits(workspace, run, [...hits])),
    ...(await catchUp(workspace, run, missed)),
  ];
  const handedOver = handedOverIn(process.env);
  if (handedOver) {
    writeAtomically(handedOver.resultsFile, JSON.stringify(results));
    return;
  }
  const problems = [...run.problems];
  if (failed && !results.some(({ failsRun }) => failsRun))
    problems.push(`The task ${failed.task.id} failed, so Nx may have left tests out.`);
  const finished = await finishRun({ workspace, options: run.options, results, problems });
  await printToUser(['', ...summaryLines(finished.results), ''].join('\n'), run.nxPid);
  const failures = failed ? [] : finished.results.filter(({ failsRun }) => failsRun);
  const reasons = [...finished.problems, ...failures.map((result) => resultLine(result))];
  if (reasons.length > 0) throw new UsageError(reasons.join('\n'));
}

import { EventEmitter, on } from 'node:events';
import { join } from 'node:path';
import { takeCoverage } from 'node:v8';
import type { ExecutorContext, TaskGraph } from '@nx/devkit';
import { UsageError } from '../../errors.js';
import { remember } from '../../files/memo.js';
import { reportsFolder } from '../../suite/run-options.js';
import { clearReports } from '../../report/write-reports.js';
import type { RunEvent } from '../../run/run-tickets.js';
import { Run } from '../../run/run.js';
import type { Ticket } from '../../run/tickets.js';
import { loadWorkspace } from '../../suite/workspace.js';
import { optionsFrom, sourcesUnderNx } from '../command-line.js';
import { RunFolder } from '../hooks/run-folder.js';
import { endLease, retireKey } from '../private/key-files.js';
import { exitWithNx } from '../private/processes.js';
import { statusThatStaysLocal } from '../private/settings.js';
import { followerTest } from './followers.js';
import { taskResultOf, type TaskResult } from './task-result.js';

interface TaskOptions {
  updateSessions?: boolean;
}

interface Task extends TaskOptions {
  id: string;
  root: string;
  /** It waited for a task of another plugin. */
  isFollower: boolean;
}

/**
 * The tickets that Nx hashed, but for those of tasks whose inputs another task may have written since. A task may also
 * be handed to a machine on which no hook has run, as with Nx Agents.
 */
async function ticketsFor(run: Run, tasks: readonly Task[], hashed: ReadonlyMap<string, Ticket>): Promise<Ticket[]> {
  const late = new Set(tasks.flatMap(({ root, isFollower }) => (isFollower ? root : [])));
  const roots = new Set(tasks.map(({ root }) => root));
  const kept = [...hashed].flatMap(([root, ticket]) => (roots.has(root) && !late.has(root) ? ticket : []));
  if (kept.length === roots.size) return kept;
  const issued = await run.plan(
    run.entries.filter(({ root }) => late.has(root) || (roots.has(root) && !hashed.has(root))),
  );
  return [...kept, ...issued.map((ticket) => ({ ...ticket, isLate: late.has(ticket.entry.root) }))];
}

async function runTasks(
  workspaceRoot: string,
  tasks: readonly Task[],
  isBatch: boolean,
  report: (task: string, result: TaskResult) => void,
): Promise<void> {
  exitWithNx();
  const workspace = loadWorkspace(workspaceRoot);
  const folder = new RunFolder(workspace.root);
  const begun = folder.read();
  if (begun) endLease(workspace, begun.lease);
  const { options = optionsFrom(sourcesUnderNx([], workspace.root, process.env)), env = process.env } = begun ?? {};
  // The command may have led to our tasks without naming them.
  clearReports(reportsFolder(workspace.root, options));
  const hashed = new Map(begun?.tickets.map((ticket) => [ticket.entry.root, ticket]));
  const slotFolder = join(begun ? folder.path : workspace.stateFolder, 'slots');
  const others = isBatch ? undefined : { slotFolder, results: () => [...folder.results().values()] };
  // A test that is run and also updated must be run first, on the sessions that were hashed.
  for (const updateSessions of [false, true]) {
    const own = tasks.filter((task) => (task.updateSessions ?? false) === updateSessions);
    if (own.length === 0) continue;
    const run = await Run.open(workspace, { ...options, updateSessions }, env);
    const waiting = new Map<string, Task[]>();
    for (const task of own) remember(waiting, task.root, () => []).push(task);
    const onEvent = (event: RunEvent): void => {
      if (event.type === 'warning') console.error(event.text);
      if (event.type !== 'result') return;
      const { root, result } = event;
      const ofResult = waiting.get(root) ?? [];
      waiting.delete(root);
      if (begun) folder.addResult(root, result);
      const mustForget = !result.failsRun && (!result.repeatable || ofResult.some(({ isFollower }) => isFollower));
      if (mustForget) retireKey(options.storeFolder, hashed.get(root)?.test.key ?? result.key);
      const status = mustForget ? statusThatStaysLocal(workspace.root, env) : {};
      for (const { id } of ofResult) report(id, { ...taskResultOf(result, options), ...status });
    };
    await run.execute(await ticketsFor(run, own, hashed), { onEvent, others });
    for (const { id, root } of [...waiting.values()].flat())
      report(id, {
        success: false,
        terminalOutput: `${root} is not a test: it needs a test.yaml under the tests root.\n`,
      });
  }
}

function rootOf(project: string | undefined, { projectsConfigurations }: ExecutorContext): string {
  const root = projectsConfigurations.projects[project ?? '']?.root;
  if (root === undefined) throw new UsageError('An nx-ada executor must run as a target of a project.');
  return root;
}

/** One test in a process of its own. */
export default async function runOne(options: TaskOptions, context: ExecutorContext): Promise<{ success: boolean }> {
  let success = false;
  const { projectName, targetName, configurationName } = context;
  const id = [projectName, targetName, configurationName].filter(Boolean).join(':');
  const task = { ...options, id, root: rootOf(projectName, context), isFollower: followerTest(context)(id) };
  await runTasks(context.root, [task], false, (_, result) => {
    process.stdout.write(result.terminalOutput);
    success = result.success;
  });
  return { success };
}

/** Many tests in one process, each reported as soon as it ends. */
export async function* runBatch(
  graph: TaskGraph,
  options: Record<string, TaskOptions | undefined>,
  _overrides: unknown,
  context: ExecutorContext,
): AsyncGenerator<{ task: string; result: TaskResult }> {
  const follows = followerTest(context);
  const tasks = Object.values(graph.tasks).map(({ id, target }) => ({
    ...options[id],
    id,
    root: rootOf(target.project, context),
    isFollower: follows(id),
  }));
  const emitter = new EventEmitter();
  const results = on(emitter, 'result', { close: ['end'] }) as AsyncIterable<[string, TaskResult]>;
  const running = runTasks(context.root, tasks, true, (task, result) => emitter.emit('result', task, result)).then(
    () => emitter.emit('end'),
    (error: unknown) => emitter.emit('error', error),
  );
  for await (const [task, result] of results) yield { task, result };
  await running;
  // Nx kills its batch worker, which would lose what NODE_V8_COVERAGE measured.
  if (process.env.NODE_V8_COVERAGE) takeCoverage();
}

import { EventEmitter, on } from 'node:events';
import { join } from 'node:path';
import { setFlagsFromString, takeCoverage } from 'node:v8';
import type { ExecutorContext, TaskGraph } from '@nx/devkit';
import { UsageError } from '../../errors.js';
import { Planner } from '../../plan/planner.js';
import { isAlive } from '../../process/lock.js';
import { surveyOf, type RunPlan, type Ticket } from '../../run/run-plan.js';
import { runTickets } from '../../run/run-tickets.js';
import { loadWorkspace, type Workspace } from '../../suite/workspace.js';
import { planRun } from '../hooks/before-run.js';
import { readInvocation } from '../invocation.js';
import { endLease } from '../hooks/key-files.js';
import { followerTest, reissueTickets } from './other-tasks.js';
import { RUN_VARIABLE, RunFolder } from '../hooks/run-folder.js';
import { handOver, type TaskResult } from './task-result.js';

interface TaskOptions {
  updateSessions?: boolean;
}

interface Task extends TaskOptions {
  id: string;
  root: string;
  /** It waited for a task of another plugin. */
  isFollower: boolean;
}

/** When we exit, the reaper ends every process that we started. */
export function exitWithNx(): void {
  const exit = (): never => process.exit(130);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, exit);
  const nxPid = Number(process.env.NX_INVOCATION_ANCESTOR_PIDS?.split(',').at(-1) ?? process.ppid);
  const parent = process.ppid;
  setInterval(() => {
    if (process.ppid !== parent || !isAlive(nxPid)) exit();
  }, 100).unref();
}

/** A task may be handed to a machine on which no hook has run, as with Nx Agents. */
async function planAlone(workspace: Workspace, tasks: readonly Task[]): Promise<RunPlan> {
  const planner = await Planner.open(workspace, readInvocation([], process.env, workspace.root), process.env);
  const roots = new Set(tasks.map(({ root }) => root));
  return planRun(workspace, planner.options, await surveyOf(planner, roots));
}

async function runTasks(
  root: string,
  tasks: readonly Task[],
  isBatch: boolean,
  report: (task: string, result: TaskResult) => void,
): Promise<void> {
  exitWithNx();
  const workspace = loadWorkspace(root);
  const folder = new RunFolder(workspace, process.env[RUN_VARIABLE] ?? 'none');
  const run = folder.read();
  if (run) endLease(workspace, run.lease);
  const planned = run ?? (await planAlone(workspace, tasks));
  const followers = new Set(tasks.flatMap(({ root: projectRoot, isFollower }) => (isFollower ? [projectRoot] : [])));
  const tickets = { ...planned.tickets, ...(await reissueTickets(workspace, planned.options, followers)) };
  // A test that is run and also updated must be run first, on the sessions that were hashed.
  for (const updateSessions of [false, true]) {
    const plan = { ...planned, tickets, options: { ...planned.options, updateSessions } };
    const taskIds = new Map<Ticket, string[]>();
    for (const { id, root: projectRoot } of tasks.filter((task) => (task.updateSessions ?? false) === updateSessions)) {
      const ticket = plan.tickets[projectRoot];
      if (ticket) taskIds.set(ticket, [...(taskIds.get(ticket) ?? []), id]);
      else
        report(id, {
          success: false,
          terminalOutput: `${projectRoot} is not a test: it needs a test.yaml under the tests root.\n`,
        });
    }
    await runTickets({
      workspace,
      env: process.env,
      plan,
      tickets: Object.values(plan.tickets).flatMap((ticket) => (ticket && taskIds.has(ticket) ? [ticket] : [])),
      events: run && folder.events(run),
      slotFolder: isBatch ? undefined : join(run ? folder.path : workspace.stateFolder, 'slots'),
      onResult: (ticket, result) => {
        const taskResult = handOver(result, ticket, { ...planned, options: plan.options }, root);
        for (const id of taskIds.get(ticket) ?? []) report(id, taskResult);
      },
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
  // Each tool starts as a fork of this process, at a cost that grows with its memory.
  setFlagsFromString('--semi-space-growth-factor=1');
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

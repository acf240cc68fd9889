// Keys are fixed before the first task starts, but a task of another plugin, such as a code generator,
// may then write a test's inputs.

import type { ExecutorContext } from '@nx/devkit';
import { Planner } from '../../plan/planner.js';
import { surveyOf, type RunPlan } from '../../run/run-plan.js';
import type { RunOptions } from '../../suite/run-options.js';
import type { Workspace } from '../../suite/workspace.js';

/** Tells whether a task waited for one that is not ours, directly or through others. */
export function followerTest({ taskGraph, projectsConfigurations }: ExecutorContext): (id: string) => boolean {
  const isOurs = (id: string): boolean => {
    const { project = '', target = '' } = taskGraph?.tasks[id]?.target ?? {};
    return projectsConfigurations.projects[project]?.targets?.[target]?.executor?.startsWith('nx-ada:') ?? false;
  };
  const follows = (id: string): boolean =>
    taskGraph?.dependencies[id]?.some(({ id: earlier }) => !isOurs(earlier) || follows(earlier)) ?? false;
  return follows;
}

/** The tickets of the projects at `roots`, from the files as they are now. */
export async function reissueTickets(
  workspace: Workspace,
  options: RunOptions,
  roots: ReadonlySet<string>,
): Promise<RunPlan['tickets']> {
  if (roots.size === 0) return {};
  const planner = await Planner.open(workspace, options, process.env);
  const { tickets } = await surveyOf(planner, roots);
  for (const ticket of Object.values(tickets)) if (ticket) ticket.isLate = true;
  return tickets;
}

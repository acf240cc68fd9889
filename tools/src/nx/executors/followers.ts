// Keys are fixed before the first task starts, but a task of another plugin, such as a code generator,
// may then write a test's inputs.

import type { ExecutorContext } from '@nx/devkit';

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

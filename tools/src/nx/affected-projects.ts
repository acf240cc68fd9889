import { join } from 'node:path';
import type { TaskGraph } from '@nx/devkit';
import { TARGETS } from '../drivers/driver.js';
import { readJsonIfSound } from '../files/read.js';
import type { Planner } from '../plan/planner.js';
import { refuseUntestedChanges } from './hooks/affected-guard.js';
import { withNx } from './run-through-nx.js';

/** nx.json may have comments, so Nx reads it. */
async function defaultBase(root: string): Promise<string> {
  const { readJsonFile } = await import('@nx/devkit');
  return readJsonFile<{ defaultBase?: string }>(join(root, 'nx.json')).defaultBase ?? 'main';
}

/** The projects whose tasks `nx affected` would run, and the revision that they were compared with. */
export async function affectedProjects(
  { workspace: { root }, options, libraries }: Planner,
  givenBase: string | undefined,
): Promise<{ projects: Set<string>; base: string }> {
  const base = givenBase ?? (process.env.NX_BASE || (await defaultBase(root)));
  const args = ['affected', `--base=${base}`, '-t', ...TARGETS];
  await refuseUntestedChanges(['node', 'nx', ...args], libraries, base);
  return withNx(root, async (folder, nx) => {
    const file = join(folder, 'graph.json');
    const { status, failure } = await nx([...args, `--graph=${file}`], options);
    const graph = (readJsonIfSound(file) as { tasks?: TaskGraph } | undefined)?.tasks;
    if (status !== 0 || !graph) throw failure(`without saying what has changed since ${base}`);
    return { projects: new Set(Object.values(graph.tasks).map(({ target }) => target.project)), base };
  });
}

import type { TaskGraph } from '@nx/devkit';
import { TARGETS } from '../drivers/driver.js';
import type { Run } from '../run/run.js';
import { refuseUntestedChanges } from './private/affected-guard.js';
import { readNxSettings } from './private/settings.js';
import { askNx } from './start-nx.js';

/** The projects whose tasks `nx affected` would run, and the revision that they were compared with. */
export async function affectedProjects(
  run: Run,
  given: string | undefined,
): Promise<{ projects: Set<string>; base: string }> {
  const base = given ?? (run.env.NX_BASE || (readNxSettings(run.workspace.root).defaultBase ?? 'main'));
  await refuseUntestedChanges({ base: [base] }, run.planner.libraries, base);
  const { tasks } = await askNx(
    run,
    (file) => ['affected', `--base=${base}`, '-t', ...TARGETS, `--graph=${file}`],
    (answer, status) => (status === 0 ? (answer as { tasks?: TaskGraph } | undefined)?.tasks : undefined),
  );
  return { projects: new Set(Object.values(tasks).map(({ target }) => target.project)), base };
}

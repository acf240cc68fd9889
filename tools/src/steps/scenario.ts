import { TestError } from '../errors.js';
import type { CommonSettings } from '../suite/fields.js';
import { locateKey } from '../suite/test-yaml.js';
import type { TestRun } from './test-run.js';

/** The tools ignore a misspelt variable, so the test would pass for a scenario that was never built. */
export function refuseUnreadScenario(run: TestRun, settings: CommonSettings): void {
  const { projects, missing } = run.tree.projects;
  // The project that reads it may be the one that is missing, which the tools will report.
  if (missing.size > 0) return;
  const read = new Set(projects.flatMap(({ externals }) => [...externals.keys()]));
  for (const key of ['scenario', 'matrix'] as const) {
    const unread = Object.keys(settings[key] ?? {}).find((name) => !read.has(name));
    if (unread === undefined) continue;
    throw new TestError(
      `${locateKey(run.setting.test.yaml, [key, unread])}: ${key}: no project reads "${unread}". ` +
        `Mend or remove it. The projects read: ${[...read].sort().join(', ') || 'no variable'}.`,
    );
  }
}

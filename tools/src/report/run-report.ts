import type { TestResult } from './result.js';
import type { Stamp } from './stamp.js';

/** What the reports say of a run, beyond its results. */
export interface RunFacts {
  /** The workspace, which the paths in results are relative to. */
  root: string;
  /** Why the run fails, apart from its failed tests. */
  problems: readonly string[];
  stamp: Stamp;
}

/** The first folder under the tests root, as in the `group:` tag. Tests directly in the root share the group ''. */
export function groupOf({ name, folder }: Pick<TestResult, 'name' | 'folder'>): string {
  const parents = folder.split('/').slice(0, -1);
  return parents.find((parent) => name.startsWith(`${parent}__`)) ?? '';
}

const CHARACTERS_FOR_ALL = 10_000_000;
const CHARACTERS_FOR_ONE = 1_000_000;

function clip(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const kept = Math.floor(limit / 2);
  return `${text.slice(0, kept)}\n[${text.length - 2 * kept} characters left out]\n${text.slice(text.length - kept)}`;
}

/** Shortens long logs and diffs, so that a report can always be opened. Failures share a budget of their own. */
export function withBoundedText(results: readonly TestResult[]): TestResult[] {
  const failures = results.filter(({ failsRun }) => failsRun).length;
  return results.map((result) => {
    const { failsRun, log, diff, output } = result;
    const limit = Math.min(CHARACTERS_FOR_ONE, CHARACTERS_FOR_ALL / (failsRun ? failures : results.length));
    return { ...result, log: clip(log, limit), diff: diff && clip(diff, limit), output: output && clip(output, limit) };
  });
}

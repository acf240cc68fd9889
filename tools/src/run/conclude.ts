import type { TestResult } from '../report/result.js';

/** Why a run must fail although none of its tests did. */
export function reasonsToFail(results: readonly TestResult[], missingRequiredTools: readonly string[]): string[] {
  const reasons = missingRequiredTools.map((tool) => `${tool} is not on PATH, and workspace.json requires it.`);
  const skipped = results.filter(({ status }) => status === 'SKIP');
  const lacking = new Set(skipped.flatMap(({ missingTools }) => missingTools));
  if (lacking.size > 0 && skipped.length === results.length) {
    reasons.push(
      `Nothing was checked: every test was skipped, for want of ${[...lacking].join(', ')}. Install it, or select other tests.`,
    );
  }
  for (const { name, status, failsRun } of results) {
    if (status === 'XPASS' && failsRun)
      reasons.push(`${name} passed, but it must always fail: the runner cannot be trusted.`);
  }
  return reasons;
}

export function byName(a: TestResult, b: TestResult): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

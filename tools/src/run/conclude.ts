import { DRIVERS } from '../drivers/table.js';
import type { TestResult } from '../report/result.js';
import type { RunOptions } from '../suite/run-options.js';
import { uncheckedLibraries } from './unchecked-libraries.js';

/** Why a run must fail although none of its tests did. */
export function reasonsToFail(
  results: readonly TestResult[],
  missingRequiredTools: readonly string[],
  root: string,
): string[] {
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
  return [...reasons, ...uncheckedLibraries(results, root)];
}

/** Lets each driver end the run in its own way, and gathers its reasons to fail it. */
export async function concludeDrivers(
  results: readonly TestResult[],
  { flags }: RunOptions,
  folder: string,
): Promise<string[]> {
  const reasons: string[] = [];
  for (const driver of DRIVERS) {
    const own = results.filter((result) => result.driver === driver.name);
    reasons.push(...((await driver.conclude?.(own, flags, folder)) ?? []));
  }
  return reasons;
}

export function byName(a: TestResult, b: TestResult): number {
  return a.name < b.name ? -1 : Number(a.name > b.name);
}

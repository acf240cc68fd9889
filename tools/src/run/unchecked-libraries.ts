import { remember } from '../files/memo.js';
import { Libraries } from '../library/libraries.js';
import { readEntries } from '../plan/catalogue.js';
import { fewOf } from '../report/console.js';
import type { TestResult } from '../report/result.js';
import type { Workspace } from '../suite/workspace.js';

/**
 * The libraries that were proved unit by unit, and in none of whose units gnatprove made a check. A run of only some
 * of the units cannot tell, and nor can one in which a unit failed.
 */
export function uncheckedLibraries(results: readonly TestResult[], workspace: Workspace): string[] {
  const folders = new Set(results.flatMap(({ proof, counts, folder }) => (proof && counts.checks === 0 ? folder : [])));
  if (folders.size === 0) return [];
  const byName = new Map(results.map((result) => [result.name, result]));
  const libraries = new Libraries(workspace, process.env, {});
  return [...folders].flatMap((folder) => {
    const byScenario = new Map<string, (TestResult | undefined)[]>();
    for (const { test } of readEntries(folder, libraries).filter((entry) => entry.test.variant?.files)) {
      const scenario = Object.entries(test.variant?.scenario ?? {}).map(([name, value]) => ` with ${name}=${value}`);
      remember(byScenario, scenario.join(','), () => []).push(byName.get(test.name));
    }
    return [...byScenario].flatMap(([scenario, units]) => {
      const ran = units.filter((unit) => unit?.proof);
      const isUnchecked = units.every((unit) => unit && !unit.failsRun && !unit.counts.checks);
      if (ran.length === 0 || !isUnchecked) return [];
      return (
        `${folder}: gnatprove made no check in any unit of the library${scenario}, so nothing is proved ` +
        `(${fewOf(ran.map((unit) => unit?.name ?? ''))}). Turn SPARK_Mode on for the bodies, and give each generic an instance.`
      );
    });
  });
}

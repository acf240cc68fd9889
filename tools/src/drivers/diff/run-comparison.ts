import type { TestRun } from '../../steps/test-run.js';
import { withComparison } from './comparison.js';
import { judge } from './oracles/judge.js';
import { unjudged } from './oracles/unjudged.js';
import { findDisagreements } from './report/disagreements.js';
import { report } from './report/report.js';
import type { DiffSettings } from './settings.js';

export async function runComparison(settings: DiffSettings, run: TestRun): Promise<void> {
  await withComparison(run, settings, async (comparison) => {
    const results = await judge(run, settings, comparison, comparison.programs);
    const idle = unjudged(comparison, results);
    report(run, settings, [...results, ...idle], await findDisagreements(comparison.runner, results));
  });
}

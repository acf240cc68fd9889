import { join } from 'node:path';
import { COVERAGE_ATTACHMENT, KEPT_PART, type Coverage, type Method, type TestPart } from '../../coverage/model.js';
import { writeFile } from '../../files/write.js';
import type { RunnablePlan } from '../../plan/planner.js';
import type { TestRun } from '../../steps/test-run.js';
import { LEGACY_DRIVER } from '../../suite/discover.js';
import type { TestRecord } from '../record.js';

export const CENSUS_DRIVER = 'coverage-census';

/** The plan, with a driver that also attaches the test's coverage where the run measures it. */
export function measured(plan: RunnablePlan, method: Method | undefined): RunnablePlan {
  const { driver, settings } = plan;
  const isScript = driver.name === LEGACY_DRIVER && method?.backEnd === 'gnatcov';
  if (!method || driver.name === CENSUS_DRIVER || !(plan.coverage ?? isScript)) return plan;
  const run = async (_: unknown, testRun: TestRun): Promise<void> => {
    const measure = isScript
      ? (await import('../../coverage/gnatcov/script.js')).measureScript
      : (await import('../../coverage/meter.js')).measure;
    await measure(testRun, method, () => driver.run(settings, testRun));
  };
  return { ...plan, driver: { ...driver, run } };
}

export function partOf({ result, attachments }: Pick<TestRecord, 'result' | 'attachments'>): TestPart {
  const { name, status, message, failsRun } = result;
  return { name, status, message, failsRun, coverage: attachments[COVERAGE_ATTACHMENT] as Coverage | undefined };
}

/** Leaves a test's coverage in its kept working directory, for a report with no new run. */
export function keepPart(folder: string, record: TestRecord): void {
  writeFile(join(folder, KEPT_PART), JSON.stringify(partOf(record)));
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from '../drivers/driver.js';
import { filesUnder } from '../files/walk.js';
import type { Plan } from '../plan/planner.js';
import type { TestRun } from '../steps/test-run.js';

/** How both gnatprove's .spark files and Why3's JSON answers give the seconds of one prover attempt. */
const ATTEMPT_TIME = /"time"\s*:\s*"?(\d[\d.eE+-]*)/g;
/** Provers round their times to this, so no less can be told from nothing. */
const RESOLUTION_SECONDS = 0.01;

/** Collects what the test's processes answer, without taking it from the driver. */
function overhear(run: TestRun): Buffer[][] {
  const heard: Buffer[][] = [];
  const converse = run.converse.bind(run);
  run.converse = (...args) => {
    const conversation = converse(...args);
    const chunks: Buffer[] = [];
    heard.push(chunks);
    // Unlike `on`, this does not start the flow before the driver reads.
    conversation.stdout.prependListener('data', (chunk: Buffer) => chunks.push(chunk));
    return conversation;
  };
  return heard;
}

function unitReports({ setting }: TestRun): Buffer[] {
  return setting.stage.roots.flatMap((root) =>
    filesUnder(root).flatMap((path) => (/gnatprove\/[^/]+\.spark$/.test(path) ? [readFileSync(join(root, path))] : [])),
  );
}

/** The same test. If it is a proof that passes and its provers report their time, `report` gets the sum. */
export function withSolverTime(plan: Plan, report: (seconds: number) => void): Plan {
  if ('decided' in plan || plan.driver.target !== 'prove') return plan;
  const run: Driver['run'] = async (settings, testRun) => {
    const heard = overhear(testRun);
    await plan.driver.run(settings, testRun);
    const times = [...heard.map((chunks) => Buffer.concat(chunks)), ...unitReports(testRun)].flatMap((bytes) =>
      [...bytes.toString().matchAll(ATTEMPT_TIME)].map(([, seconds]) => Number(seconds)),
    );
    const total = times.reduce((sum, seconds) => sum + seconds, 0);
    if (times.length > 0) report(Math.max(total, RESOLUTION_SECONDS));
  };
  return { ...plan, driver: { ...plan.driver, run } };
}

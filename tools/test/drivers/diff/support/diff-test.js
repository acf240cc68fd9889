import { stringify } from 'yaml';
import { Store } from '#src/cache/store.js';
import { readCatalogue } from '#src/plan/catalogue.js';
import { Planner } from '#src/plan/planner.js';
import { execute } from '#src/run/execute.js';
import { openScratch } from '#src/run/scratch.js';
import { defaultRunOptions } from '#src/suite/run-options.js';
import { loadWorkspace } from '#src/suite/workspace.js';
import { TestWorkspace } from '../../../support/workspace.js';

/** A workspace whose one test, `t`, compares Left with Right. `sources` go in the test's folder. */
export function diffWorkspace(settings, sources = {}) {
  const yaml = stringify({
    driver: 'diff',
    subject: 'Left',
    reference: 'Right',
    generate: { iterations: 0 },
    ...settings,
  });
  const files = Object.entries({ 'test.yaml': yaml, ...sources }).map(([name, text]) => [`tests/t/${name}`, text]);
  return new TestWorkspace(Object.fromEntries(files));
}

/** The records of a result's log. */
export const logOf = ({ files }) => Object.values(files)[0].trim().split('\n').map(JSON.parse);

/** The result of the test, with its log by program. */
export async function runDiff(settings, sources, options) {
  const { t: result } = await diffWorkspace(settings, sources).run(options);
  if (result.status === 'FAIL' && !result.files) throw new Error(`${result.message}\n${result.log}`);
  const log = result.files ? logOf(result) : [];
  return { ...result, records: Object.fromEntries(log.map((record) => [record.program, record])) };
}

/** Stages the workspace's diff test, and gives `use` its settings and its run in place of the driver. */
export async function insideDiff(workspace, use) {
  const planner = await Planner.open(loadWorkspace(workspace.root), defaultRunOptions(), workspace.env);
  const plan = await planner.plan(readCatalogue(planner.libraries).find(({ test }) => test.driver === 'diff'));
  if (plan.decided) throw new Error(plan.decided.message);
  const scratch = openScratch(workspace.root, undefined, workspace.base);
  let answer;
  const driver = { ...plan.driver, run: async (settings, run) => void (answer = await use(settings, run)) };
  const executor = { planner, store: new Store(undefined), scratch };
  const { result } = await execute({ ...plan, driver }, executor, () => undefined).finally(scratch.close);
  if (result.status !== 'PASS') throw new Error(`${result.message}\n${result.log}`);
  return answer;
}

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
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

export const recordsIn = (text) => text.trim().split('\n').map(JSON.parse);

/** The records of a test's last log, if it has one. */
export function logOf(workspace, name) {
  const path = join(loadWorkspace(workspace.root).stateFolder, 'diff', `${name}.jsonl`);
  return existsSync(path) ? recordsIn(readFileSync(path, 'utf8')) : [];
}

/** The result of the test, with its log by program. */
export async function runDiff(settings, sources, options) {
  const workspace = diffWorkspace(settings, sources);
  const { t: result } = await workspace.run(options);
  const log = logOf(workspace, 't');
  if (result.status === 'FAIL' && log.length === 0) throw new Error(`${result.message}\n${result.log}`);
  return { ...result, records: Object.fromEntries(log.map((record) => [record.program, record])) };
}

/** Stages the workspace's diff test, and gives `use` its settings and its run in place of the driver. */
export async function insideDiff(workspace, use) {
  const planner = await Planner.open(loadWorkspace(workspace.root), defaultRunOptions(), workspace.env);
  const plan = await planner.plan(readCatalogue(planner.libraries).find(({ test }) => test.driver === 'diff'));
  if (plan.decided) throw new Error(plan.decided.message);
  const scratch = openScratch(planner);
  let answer;
  const driver = { ...plan.driver, run: async (settings, run) => void (answer = await use(settings, run)) };
  const executor = { planner, store: new Store(undefined), scratch };
  const { result } = await execute({ ...plan, driver }, executor, () => undefined).finally(scratch.close);
  if (result.status !== 'PASS') throw new Error(`${result.message}\n${result.log}`);
  return answer;
}

import { relative } from 'node:path';
import { messageOf, TestError } from '../errors.js';
import { remember } from '../files/memo.js';
import type { Libraries } from '../library/libraries.js';
import type { Entry } from '../plan/catalogue.js';
import type { Planner, RunnablePlan } from '../plan/planner.js';
import { fewOf } from '../report/console.js';
import { gnat, requireToolchain } from '../toolchain/gnat.js';
import type { Finding } from './finding.js';

export function libraryFindings(libraries: Libraries): Finding[] {
  const { workspace, presetName } = libraries;
  return Object.keys(workspace.libraries).map((subject) => {
    try {
      const text =
        subject === presetName
          ? `SPARKlib at ${libraries.sparklib().root}`
          : relative(workspace.root, libraries.projectOf(subject));
      return { state: 'ok', subject, text };
    } catch (error) {
      return { state: 'PROBLEM', subject, text: messageOf(error) };
    }
  });
}

/** Why a test that could be planned would still end with an ERROR. */
async function obstacleTo({
  tree,
  driver,
  settings,
  needs,
  site: { tools, libraries },
}: RunnablePlan): Promise<string | undefined> {
  const [missing] = tree?.projects.missing ?? [];
  if (missing !== undefined)
    return `There is no ${missing}. Install it, or add it to alire.toml, "libraries" or GPR_PROJECT_PATH.`;
  try {
    if (needs.tools.includes(gnat)) for (const root of tree?.projects.roots ?? []) await requireToolchain(root, tools);
    await driver.foresee?.(settings, { tree, tools, libraries });
    return undefined;
  } catch (error) {
    if (error instanceof TestError) return error.message;
    throw error;
  }
}

/** Plans every test as a run would, and groups those that would not run by the reason. */
export async function testFindings(planner: Planner, entries: readonly Entry[]): Promise<Finding[]> {
  const ready: string[] = [];
  const errors = new Map<string, string[]>();
  const skips = new Map<string, string[]>();
  for (const entry of entries.filter(({ library }) => library === undefined)) {
    const plan = await planner.plan(entry);
    if (!('decided' in plan)) {
      const obstacle = await obstacleTo(plan);
      (obstacle === undefined ? ready : remember(errors, obstacle, () => [])).push(entry.test.name);
    } else {
      const { status, message, missingTools } = plan.decided;
      const reason =
        missingTools.length > 0 ? `${missingTools.join(', ')} is not installed` : message || 'test.opt says so';
      remember(status === 'ERROR' ? errors : skips, reason, () => []).push(entry.test.name);
    }
  }
  const findings = (state: Finding['state'], verb: string, groups: Map<string, string[]>): Finding[] =>
    [...groups].map(([reason, names]) => ({
      state,
      subject: `${names.length} ${verb}`,
      text: `${reason}\n${fewOf(names, 3)}`,
    }));
  return [
    ready.length > 0
      ? { state: 'ok', subject: `${ready.length} can run`, text: fewOf(ready, 3) }
      : { state: 'absent', subject: '0 can run', text: 'To add a test, run "npx nx g nx-ada:test NAME".' },
    ...findings('absent', 'skipped', skips),
    ...findings('PROBLEM', 'cannot run', errors),
  ];
}

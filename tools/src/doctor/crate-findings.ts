import { relative } from 'node:path';
import { messageOf, TestError } from '../errors.js';
import type { Entry } from '../plan/catalogue.js';
import type { Planner } from '../plan/planner.js';
import type { Finding } from './finding.js';

async function crateFinding({ surroundings, workspace, tools }: Planner, folder: string): Promise<Finding> {
  const subject = relative(workspace.root, folder) || '.';
  if (workspace.launcher.length > 0) return { state: 'ok', subject, text: 'Left to the launcher.' };
  if (!tools.which('alr'))
    return { state: 'absent', subject, text: 'alr is not on PATH, so it gets no dependencies and no configuration.' };
  try {
    const { unmet } = (await surroundings.inCrates([folder])).libraries;
    if (unmet.length > 0) return { state: 'absent', subject, text: `Alire could not get ${unmet.join(', ')}.` };
    return { state: 'ok', subject, text: 'Alire gives it an environment.' };
  } catch (error) {
    return { state: 'PROBLEM', subject, text: messageOf(error) };
  }
}

/** One for each Alire crate that a test or a library is built in. */
export async function crateFindings(planner: Planner, entries: readonly Entry[]): Promise<Finding[]> {
  const folders = entries.flatMap(({ test, runnable }) => {
    try {
      return planner.surroundings.finder.of(test.folder, runnable?.settings ?? {});
    } catch (error) {
      // The test's own finding tells of it.
      if (error instanceof TestError) return [];
      throw error;
    }
  });
  const findings: Finding[] = [];
  for (const folder of [...new Set(folders)].sort()) findings.push(await crateFinding(planner, folder));
  return findings;
}

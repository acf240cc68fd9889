import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../errors.js';
import { readIfPresent } from '../../files/read.js';
import { writeAtomically } from '../../files/write.js';
import type { Entry } from '../../plan/catalogue.js';
import { keepStateOutOfGit } from '../../suite/state-folder.js';
import type { Workspace } from '../../suite/workspace.js';

type Tasks = Pick<Entry, 'root' | 'targets'>;

const fileOf = ({ stateFolder }: Workspace): string => join(stateFolder, 'graph.txt');
const linesOf = (entries: readonly Tasks[]): string[] =>
  entries.flatMap(({ root, targets }) => targets.map((target) => `${root}:${target}`));

export function hasRecordedGraph(workspace: Workspace): boolean {
  return existsSync(fileOf(workspace));
}

export function recordGraph(workspace: Workspace, entries: readonly Tasks[]): void {
  const text = linesOf(entries).join('\0');
  keepStateOutOfGit(workspace.stateFolder);
  if (readIfPresent(fileOf(workspace))?.toString() !== text) writeAtomically(fileOf(workspace), text);
}

/** The daemon does not watch linked or ignored folders, so a test added there would silently not run. */
export function refuseStaleGraph(workspace: Workspace, entries: readonly Tasks[]): void {
  const recorded = readIfPresent(fileOf(workspace))?.toString().split('\0');
  const known = new Set(recorded);
  const unseen = recorded && linesOf(entries).find((line) => !known.has(line));
  if (unseen)
    throw new UsageError(`Nx has not noticed the test ${unseen}. Run "nx reset --only-daemon", then try again.`);
}

import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../files/paths.js';
import { NOT_THERE, splitLabel, type ReadKind } from '../observe/reads.js';
import { readCatalogue, type Entry } from '../plan/catalogue.js';
import type { Planner } from '../plan/planner.js';
import { fewOf } from '../report/console.js';
import type { TestRun } from '../steps/test-run.js';
import { isIgnoredByGit, pathsInGit } from './changes.js';
import { realPatternOf, withFoldersAround } from './path-patterns.js';
import { SuiteMap } from './suite-map.js';

const OF_NX = ['node_modules', '.nx', '.git'];
const OF_PATHS: readonly ReadKind[] = ['file', 'folder', 'entry', 'link'];
/** From this many files of one folder on, the advice names the folder. */
const MANY_FILES = 3;

/** Tells which of the paths that a test was seen to read would not have `affected` select it. Most tests read none. */
class ReadChecker {
  private inGit?: Promise<{ paths: Set<string>; folders: Set<string> }>;
  private map?: Promise<SuiteMap>;
  /** The top of the repository, if there is one. */
  private readonly top: string | undefined;

  constructor(private readonly planner: Planner) {
    this.top = withFoldersAround(planner.workspace.root).find((folder) => existsSync(join(folder, '.git')));
  }

  async unforeseenAmong({ root, runnable }: Entry, read: readonly string[]): Promise<string[]> {
    const { top } = this;
    const { workspace, surroundings, libraries } = this.planner;
    if (top === undefined) return [];
    // A repository around the workspace may be a home folder, with the tools' own installation in it.
    const bounds = runnable?.driver.runsOnlyTools ? workspace.root : top;
    const ofNx = [workspace.root, top].flatMap((folder) => OF_NX.map((name) => join(folder, name)));
    const own = read.filter((path) => isWithin(bounds, path) && !ofNx.some((folder) => isWithin(folder, path)));
    if (own.length === 0) return [];
    const { paths, folders } = await (this.inGit ??= pathsInGit(workspace.root).then((all) => ({
      paths: new Set(all),
      folders: new Set(all.flatMap(withFoldersAround)),
    })));
    const isShown = (path: string): boolean =>
      folders.has(path) || withFoldersAround(path).some((each) => paths.has(each));
    const candidates = [...new Set(own.map(realPatternOf))].filter(
      (path) => isWithin(top, path) && (isShown(path) || !existsSync(path)),
    );
    if (candidates.length === 0) return [];
    const map = await (this.map ??= SuiteMap.of(workspace, surroundings, readCatalogue(libraries)));
    const unforeseen: string[] = [];
    for (const path of candidates.filter((each) => !map.affectedBy({ paths: [each], exporters: [] })(root)))
      if (isShown(path) || !(await isIgnoredByGit(top, path))) unforeseen.push(path);
    return unforeseen.sort();
  }
}

const checkers = new WeakMap<Planner, ReadChecker>();

function unforeseenAmong(planner: Planner, entry: Entry, paths: readonly string[]): Promise<string[]> {
  let checker = checkers.get(planner);
  if (!checker) checkers.set(planner, (checker = new ReadChecker(planner)));
  return checker.unforeseenAmong(entry, paths);
}

function adviceFor({ workspace }: Planner, { test, runnable }: Entry, paths: readonly string[]): string {
  const isCrowded = (path: string): boolean =>
    dirname(path) !== workspace.root && paths.filter((other) => dirname(other) === dirname(path)).length >= MANY_FILES;
  const named = [...new Set(paths.map((path) => (isCrowded(path) ? dirname(path) : path)))];
  const list = (given: readonly string[] | undefined, from: string): string =>
    [...(given ?? []), ...named.map((path) => (relative(from, path) || '.').replace(/[{}[\]?]|^!/g, '*'))]
      .map((path) => JSON.stringify(path))
      .join(', ');
  const line = runnable?.driver.internal
    ? `workspace.json: "inputs": [${list(workspace.inputs, workspace.root)}]`
    : `${test.yaml.label}: inputs: [${list(runnable?.settings.inputs, test.folder)}]`;
  const shown = fewOf(paths.map((path) => relative(workspace.root, path) || '.'));
  return `"affected" would not select the test for a change to ${shown}, which it reads or looks for. Put this line in ${line}`;
}

/** Whether a file that appeared, changed or went at the path of a read could alter the result. */
function isAtStake(kind: ReadKind, state: string, path: string, { runnable }: Entry): boolean {
  if ((kind === 'file' || kind === 'folder') && state !== NOT_THERE) return true;
  // The tools look in many places, and the closure watches those at which they would find something that counts.
  if (runnable?.driver.runsOnlyTools) return false;
  // To make a file is to look at its link first, and what a test makes is no input.
  return state === NOT_THERE ? kind !== 'link' && !existsSync(path) : state !== 'folder';
}

/**
 * Why a test may not pass: one that depends on files which do not select it would stay green on a branch that changes them.
 * What a widened build has gained mostly selects it already, as the tree's `mayGain` foresees it.
 */
export async function judgeReads(planner: Planner, entry: Entry, run: TestRun): Promise<string | undefined> {
  const { tree, observed } = run.setting;
  const gained = tree && !tree.widening.wasInVain ? tree.widening.gained : [];
  const read = [...observed.reads].flatMap(([label, state]) => {
    const [kind, subject] = splitLabel(label);
    const path = planner.world.localPath(subject);
    return OF_PATHS.includes(kind) && isAtStake(kind, state, path, entry) ? path : [];
  });
  const unforeseen = await unforeseenAmong(planner, entry, [...gained, ...read]);
  return unforeseen.length > 0 ? adviceFor(planner, entry, unforeseen) : undefined;
}

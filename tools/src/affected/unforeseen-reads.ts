import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isWithin } from '../files/paths.js';
import { splitLabel } from '../observe/reads.js';
import { readCatalogue, type Entry } from '../plan/catalogue.js';
import type { Planner } from '../plan/planner.js';
import { fewOf } from '../report/console.js';
import type { TestRun } from '../steps/test-run.js';
import { pathsInGit } from './changes.js';
import { withFoldersAround } from './path-patterns.js';
import { SuiteMap } from './suite-map.js';

const OF_NX = ['node_modules', '.nx', '.git'];
/** From this many files of one folder on, the advice names the folder. */
const MANY_FILES = 3;

/** Tells which of the paths that a test was seen to read would not have `affected` select it. Most tests read none. */
class ReadChecker {
  private inGit?: Promise<{ paths: Set<string>; folders: Set<string> }>;
  private map?: Promise<SuiteMap>;

  constructor(private readonly planner: Planner) {}

  async unforeseenAmong({ root }: Entry, read: readonly string[]): Promise<string[]> {
    const { workspace, surroundings, libraries } = this.planner;
    const own = read
      .filter((path) => isWithin(workspace.root, path) && existsSync(path))
      .filter((path) => !OF_NX.some((name) => isWithin(join(workspace.root, name), path)))
      .map((path) => realpathSync.native(path));
    if (own.length === 0) return [];
    const { paths, folders } = await (this.inGit ??= pathsInGit(workspace.root).then((all) => ({
      paths: new Set(all),
      folders: new Set(all.flatMap(withFoldersAround)),
    })));
    const shown = own.filter((path) => folders.has(path) || withFoldersAround(path).some((each) => paths.has(each)));
    if (shown.length === 0) return [];
    const map = await (this.map ??= SuiteMap.of(workspace, surroundings, readCatalogue(libraries)));
    return [...new Set(shown)].filter((path) => !map.affectedBy({ paths: [path], exporters: [] })(root)).sort();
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
  return `"affected" would not select the test for a change to ${shown}, which it reads. Put this line in ${line}`;
}

/**
 * Why a test may not pass: one that reads files which do not select it would stay green on a branch that changes them.
 * What a widened build has gained is only noted, as it is the closure that was wrong, and not the test.
 */
export async function judgeReads(planner: Planner, entry: Entry, run: TestRun): Promise<string | undefined> {
  const { tree, observed } = run.setting;
  const gained = await unforeseenAmong(planner, entry, tree?.widening.gained ?? []);
  if (gained.length > 0) run.note(adviceFor(planner, entry, gained));
  const read = [...observed.reads.keys()]
    .map(splitLabel)
    .flatMap(([kind, subject]) => (kind === 'file' || kind === 'folder' ? planner.world.localPath(subject) : []));
  const unforeseen = await unforeseenAmong(planner, entry, read);
  return unforeseen.length > 0 ? adviceFor(planner, entry, unforeseen) : undefined;
}

import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { isRuntimeSource } from '../ada/ali.js';
import { isWithin } from '../files/paths.js';
import type { Entry } from '../plan/catalogue.js';
import type { Workspace } from '../suite/workspace.js';
import type { Changes } from './changes.js';
import { ChangedPaths, declaredPatterns, matcherOf, withFoldersAround } from './path-patterns.js';
import { Reaches, type Reach } from './reach.js';
import type { AnySurroundings } from './watched-paths.js';

/** No test reads these unless it says so. One that is seen to is told to say so. */
const UNREAD_BY_DEFAULT = [
  ...['*.md', 'docs/**/*.md', '**/README*', 'LICENSE*', 'COPYING*'],
  ...['**/.gitignore', '.editorconfig', '.vscode', '.idea'],
  ...['package.json', 'node_modules', '.nx', 'out', 'sparklib-report'],
];

/** The directory of the test whose deletion the path shows, if it does. */
function deletedTestOf(path: string, { testsRoot }: Workspace): string[] {
  const isTestFile = /^test\.(yaml|py)$/.test(basename(path)) && isWithin(testsRoot, path);
  return isTestFile && !existsSync(dirname(path)) ? [dirname(path)] : [];
}

/** What each test of a workspace can read, worked out from its files alone, so that no earlier run is needed. */
export class SuiteMap {
  private readonly isUnread: (path: string) => boolean;
  private readonly isForTools: (path: string) => boolean;
  private readonly testFolders: string[];

  private constructor(
    private readonly workspace: Workspace,
    private readonly reaches: ReadonlyMap<string, Reach>,
    entries: readonly Entry[],
  ) {
    this.isUnread = matcherOf(declaredPatterns(workspace.root, [...UNREAD_BY_DEFAULT, ...workspace.unread]));
    this.isForTools = matcherOf([...reaches.values()].flatMap(({ forTools }) => forTools));
    this.testFolders = entries.flatMap(({ test, library }) => (library === undefined ? test.folder : []));
  }

  /** `entries` must be all of them, as each tells what some files are for. */
  static async of(workspace: Workspace, surroundings: AnySurroundings, entries: readonly Entry[]): Promise<SuiteMap> {
    const finder = new Reaches(workspace, surroundings);
    const reaches = new Map<string, Reach>();
    for (const entry of entries) reaches.set(entry.root, await finder.of(entry));
    return new SuiteMap(workspace, reaches, entries);
  }

  /** Tells, by its root, whether a test may give another result after these changes. */
  affectedBy({ paths, exporters }: Changes): (root: string) => boolean {
    const changed = new ChangedPaths(paths);
    // No with clause leads to these, so nothing that is left shows that a test had them.
    const ambient = new ChangedPaths([...exporters, ...paths.filter((path) => isRuntimeSource(basename(path)))]);
    const tests = new Set([...this.testFolders, ...paths.flatMap((path) => deletedTestOf(path, this.workspace))]);
    const loose = paths.filter(
      (path) => !this.isUnread(path) && !withFoldersAround(path).some((folder) => tests.has(folder)),
    );
    const isTouched: Record<Reach['beyond'], boolean> = {
      nothing: false,
      data: loose.some((path) => !this.isForTools(path)),
      sources: loose.length > 0,
      anything: paths.length > 0,
    };
    return (root) => {
      const reach = this.reaches.get(root);
      return !reach || isTouched[reach.beyond] || changed.touch(reach.watched) || ambient.touch(reach.librarySources);
    };
  }
}

import { dirname, relative, resolve } from 'node:path';
import { TestError } from '../errors.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import type { Workspace } from '../suite/workspace.js';
import { watchedIn } from './crate-environment.js';
import { foldersUpTo, isCrate, MANIFEST, withPinnedCrates, type Crate } from './manifest.js';

/** The keys of a test that say what it builds. */
export interface BuildSubject {
  crate?: string | undefined;
  library?: string | undefined;
  project?: string | undefined;
  runs?: { project?: string | undefined }[];
  programs?: { project: string }[];
}

/** Tells which crates a test is built in. */
export class CrateFinder {
  private readonly around = new Map<string, string[]>();
  private readonly found = new WeakMap<BuildSubject, Map<string, string[]>>();
  private readonly pinned = new Map<string, [Crate, ...Crate[]]>();

  constructor(private readonly workspace: Workspace) {}

  /** The crate of this folder, then those that it pins. */
  withPinned(folder: string): [Crate, ...Crate[]] {
    return remember(this.pinned, folder, () => withPinnedCrates(folder));
  }

  ofWorkspace(): string[] {
    return this.crateAround(this.workspace.root);
  }

  /**
   * The crate that holds the test's project or library. A test with a project of its own may import any library,
   * so it gets the crate around it and those of all libraries.
   */
  of(folder: string, subject: BuildSubject): string[] {
    const byFolder = remember(this.found, subject, () => new Map<string, string[]>());
    return remember(byFolder, folder, () => this.find(folder, subject));
  }

  private find(folder: string, subject: BuildSubject): string[] {
    const own = this.projectFolders(folder, subject).flatMap((each) => this.crateAround(each));
    const all = [
      ...this.named(folder, subject),
      ...(own.length > 0 ? own : [folder, ...this.libraryFolders()].flatMap((each) => this.crateAround(each))),
    ];
    const brings = (crate: string, other: string): boolean =>
      this.withPinned(crate).some((each) => each.folder === other);
    return all.filter((crate, index) => !all.slice(0, index).some((earlier) => brings(earlier, crate)));
  }

  /** The paths, with `*` and `**`, at which a change may give the test another environment. */
  watchedBy(folder: string, subject: BuildSubject): string[] {
    const { root } = this.workspace;
    const couldBeCrates = [root, ...this.projectFolders(folder, subject).flatMap((each) => foldersUpTo(root, each))];
    const crates = this.of(folder, subject).flatMap((each) => this.withPinned(each));
    const manifests = [...couldBeCrates, ...crates.flatMap(({ pinned }) => pinned)].map(
      (each) => `${each}/${MANIFEST}`,
    );
    return [...manifests, ...crates.flatMap(watchedIn)];
  }

  private named(folder: string, { crate }: BuildSubject): string[] {
    if (crate === undefined) return [];
    const path = resolve(folder, crate);
    if (isCrate(path)) return [path];
    throw new TestError(
      `${relative(this.workspace.root, folder)}/test.yaml: crate: there is no ${MANIFEST} in ${crate}. ` +
        "The path is relative to the test's directory.",
    );
  }

  private libraryFolders(only?: string): string[] {
    const { root, libraries } = this.workspace;
    return Object.entries(libraries).flatMap(([name, { project }]) =>
      project !== undefined && name === (only ?? name) ? dirname(resolve(root, project)) : [],
    );
  }

  /** Where the projects lie that the test names, but for its own. */
  private projectFolders(folder: string, { library, project, runs = [], programs = [] }: BuildSubject): string[] {
    const named = [project, ...[...runs, ...programs].map((each) => each.project)].flatMap((path) =>
      path?.includes('/') ? dirname(resolve(folder, path)) : [],
    );
    return [
      ...named.filter((each) => !isWithin(folder, each)),
      ...(library === undefined ? [] : this.libraryFolders(library)),
    ];
  }

  /** The nearest one, or none. */
  private crateAround(folder: string): string[] {
    const { root } = this.workspace;
    return remember(this.around, folder, () => {
      if (isCrate(folder)) return [folder];
      return folder !== root && isWithin(root, folder) ? this.crateAround(dirname(folder)) : [];
    });
  }
}

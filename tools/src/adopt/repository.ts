import { existsSync, realpathSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { isWithin } from '../files/paths.js';
import { namesIn, readIfPresent } from '../files/read.js';
import { walkFolders } from '../files/walk.js';

const NOT_SOURCES = /^(\..+|node_modules|alire)$/;

/** The files of a repository. Paths are relative to its top, which is ''. */
export interface RepositoryFiles {
  root: string;
  /** The names of the files in each folder that git does not ignore. */
  folders: Map<string, string[]>;
  /** The folders that are checkouts of other repositories. */
  checkouts: string[];
  /** The submodules that are not checked out. */
  hollow: string[];
}

export function listRepository(root: string): RepositoryFiles {
  const submodules =
    readIfPresent(join(root, '.gitmodules'))
      ?.toString()
      .match(/(?<=^\s*path\s*=\s*)\S.*/gm) ?? [];
  const hollow = submodules.map((path) => path.trim()).filter((path) => namesIn(join(root, path)).length === 0);
  const repository: RepositoryFiles = { root, folders: new Map(), checkouts: [], hollow };
  const rules: [folder: string, Ignore][] = [];
  const isIgnored = (path: string): boolean =>
    rules.some(([folder, ignored]) => isWithin(folder, path) && ignored.ignores(`${relative(folder, path)}/`));
  const visit = (folder: string, { files }: { files: string[] }): boolean => {
    const path = join(root, folder);
    if (folder !== '' && (NOT_SOURCES.test(basename(folder)) || isIgnored(path))) return false;
    // A link to another part of the repository would show its projects twice.
    const real = realpathSync.native(path);
    if (real !== path && (isWithin(root, real) || isWithin(real, root))) return false;
    if (folder !== '' && existsSync(join(path, '.git'))) repository.checkouts.push(folder);
    const own = readIfPresent(join(path, '.gitignore'));
    if (own) rules.push([path, ignore().add(own.toString())]);
    repository.folders.set(folder, files);
    return true;
  };
  walkFolders(root, visit, { onUnreadable: () => undefined });
  return repository;
}

export function isForeign({ checkouts }: RepositoryFiles, path: string): boolean {
  return checkouts.some((folder) => isWithin(folder, path));
}

export function pathsMatching({ folders }: RepositoryFiles, name: RegExp): string[] {
  return [...folders].flatMap(([folder, files]) =>
    files.flatMap((file) => (name.test(file) ? join(folder, file) : [])),
  );
}

/** Whether a word of a path says that it is about testing. */
export function soundsLikeTest(path: string): boolean {
  return /(^|[^a-z])(unit|self|run|a)?(test(s|ing|er|all|suites?|cases?)?|checks?|suites?|aunit|harness|regress\w*)($|[^a-z])/i.test(
    path,
  );
}

import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attribute, objectFolder, projectClosure } from '../ada/project.js';
import { TestError } from '../errors.js';
import { digestOfJson } from '../files/digest.js';
import { readInput, type InputFile } from '../files/input-file.js';
import { packageRoot } from '../files/paths.js';
import { namesIn, readIfPresent } from '../files/read.js';
import { writeFile } from '../files/write.js';
import type { ClientFiles } from '../projects/client-files.js';
import { rootProject } from '../steps/build-project.js';
import type { TestRun } from '../steps/test-run.js';

/** The folders of libs/ that hold our own Ada packages. */
const PACKAGES = ['arbitrary', 'expect', 'harness', 'tasks'] as const;
const folderOf = (name: string): string => join(packageRoot, 'libs', name);
const FOLDERS = PACKAGES.map(folderOf);

function isShipped({ origin }: InputFile): boolean {
  return origin !== undefined && FOLDERS.includes(dirname(origin.path));
}

/** Adds our Ada packages to a folder of the test's files, so that they are hashed and staged with them. */
export function addShipped({ files }: ClientFiles, into: string, ...packages: (typeof PACKAGES)[number][]): void {
  for (const folder of packages.map(folderOf)) {
    const names = namesIn(folder);
    if (names.length === 0) throw new TestError(`${folder} is missing. Install nx-ada again.`);
    for (const name of names) {
      const path = join(into, name);
      if (files.has(path)) throw new TestError(`${path} has the name of a file that nx-ada adds. Rename it.`);
      files.set(path, readInput(join(folder, name)));
    }
  }
}

export function linksSharedLibrary(run: TestRun): boolean {
  return projectClosure([rootProject(run)]).some((project) =>
    attribute(project, 'library_kind').some((kind) => /^(relocatable|dynamic)$/i.test(kind)),
  );
}

/** Arguments for gprbuild that make the run-time library part of the program, unless that would give it two. */
export function runtimeArgs(run: TestRun): string[] {
  return linksSharedLibrary(run) ? [] : ['-bargs', '-static', '-gargs'];
}

/**
 * A driver's generated project always compiles our packages alike, so one build's objects serve the next. Puts them
 * in place if they are known. Returns the step that keeps them, for after a build that succeeded.
 */
export async function lendShippedObjects(run: TestRun): Promise<(() => void) | undefined> {
  const { client, shared, stage, toolchainKey, options } = run.setting;
  const folder = stage.locate(objectFolder(rootProject(run)));
  const sources = [...client.files].filter(([, file]) => isShipped(file));
  const products = sources.flatMap(([path]) =>
    path.endsWith('.ads') ? ['ali', 'o'].map((kind) => basename(path, 'ads') + kind) : [],
  );
  // Objects that are instrumented, or kept for debugging, hold their own path.
  if (options.coverage || options.cleanup === 'none' || products.some((name) => existsSync(join(folder, name))))
    return undefined;
  const key = digestOfJson(['shipped', packageRoot, toolchainKey, sources.map(([path, { digest }]) => [path, digest])]);
  const { value: known, keep } = await shared.take<[string, Uint8Array][]>('objects', key);
  for (const [name, bytes] of known ?? []) writeFile(join(folder, name), bytes);
  return () => {
    if (known) return;
    keep(
      products.flatMap((name): [string, Uint8Array][] => {
        const bytes = readIfPresent(join(folder, name));
        return bytes ? [[name, bytes]] : [];
      }),
    );
  };
}

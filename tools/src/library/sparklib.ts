import { basename, dirname, join, resolve } from 'node:path';
import { TestError } from '../errors.js';
import { inputOf, readInput, type InputFile } from '../files/input-file.js';
import { isFolder, namesIn, readIfPresent, statIfPresent } from '../files/read.js';
import { rewriteForBodyMode } from './body-mode.js';
import { MOUNT_ROOT, type DiskView, type FileReader } from './disk-view.js';

/** A SPARKlib checkout or installation. */
export interface Sparklib {
  root: string;
  projectFolder: string;
  sourceFolder: string;
  /** The project that clients extend: release 14 has another name for it. */
  parent: string;
  /** Release 16 reads no variable for body mode: its sources must be rewritten. */
  rewritesSources: boolean;
}

const PARENTS = ['sparklib_internal', 'sparklib_external'];

/** `folder` may be a checkout, an installed root, or an installation's `lib/gnat`. */
export function sparklibAt(folder: string): Sparklib | undefined {
  const shapes = [
    [folder, '.', 'src'],
    [folder, 'lib/gnat', 'include/spark'],
    [resolve(folder, '../..'), folder, 'include/spark'],
  ] as const;
  for (const [root, projects, sources] of shapes) {
    const projectFolder = resolve(root, projects);
    const sourceFolder = join(root, sources);
    const parent = PARENTS.find((name) => statIfPresent(join(projectFolder, `${name}.gpr`)));
    if (!parent || !isFolder(sourceFolder)) continue;
    const readsVariable = namesIn(projectFolder)
      .filter((name) => /^sparklib.*\.gpr$/.test(name))
      .some((name) => readIfPresent(join(projectFolder, name))?.includes('"SPARKLIB_BODY_MODE"'));
    return { root, projectFolder, sourceFolder, parent, rewritesSources: !readsVariable };
  }
  return undefined;
}

/** The first candidate that is set decides. Each comes with the words that say where it came from. */
export function selectSparklib(
  candidates: readonly (readonly [origin: string, folder: string | undefined])[],
): Sparklib {
  const [origin, folder] = candidates.find(([, candidate]) => candidate !== undefined) ?? [];
  const library = folder === undefined ? undefined : sparklibAt(folder);
  if (library) return library;
  throw new TestError(
    (origin
      ? `${origin} is ${folder ?? ''}, which has no sparklib_internal.gpr beside src/, nor lib/gnat and include/spark. `
      : 'SPARKlib was not found, and gnatprove is not on PATH. ') +
      'Name the library with --sparklib-source=DIR, SPARKLIB_PROJECT_PATH, or "libraries" in workspace.json.',
  );
}

export function readInBodyMode(sourceFolder: string): (path: string, read?: FileReader) => InputFile {
  const executableRoot = join(sourceFolder, 'spark__exec.ads');
  return (path, read = readInput) => {
    const isRoot = basename(path) === 'spark.ads' && dirname(path) !== sourceFolder && statIfPresent(executableRoot);
    const file = read(isRoot ? executableRoot : path);
    return inputOf(rewriteForBodyMode(file.bytes), file);
  };
}

/** Shows the library as an installed tree, whatever its shape, and returns the folder of its projects. */
export function mountSparklib(view: DiskView, library: Sparklib, bodyMode: boolean): string {
  const rewritten = bodyMode && library.rewritesSources;
  const root = join(MOUNT_ROOT, rewritten ? 'sparklib-body' : 'sparklib');
  view.mount({ at: join(root, 'lib/gnat'), from: library.projectFolder });
  view.mount({
    at: join(root, 'include/spark'),
    from: library.sourceFolder,
    read: rewritten ? readInBodyMode(library.sourceFolder) : undefined,
  });
  return join(root, 'lib/gnat');
}

/** The `sparklib.gpr` that a test imports: the library, with its objects in the test's working directory. */
export function sparklibProjectText({ parent }: Sparklib): string {
  return [
    `project SPARKlib extends "${parent}" is`,
    '   for Object_Dir use "sparklib_obj";',
    `   for Source_Dirs use ${parent}'Source_Dirs;`,
    `   for Excluded_Source_Files use ${parent}'Excluded_Source_Files;`,
    'end SPARKlib;',
    '',
  ].join('\n');
}

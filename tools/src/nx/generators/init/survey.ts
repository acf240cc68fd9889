import { existsSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, join, relative, resolve } from 'node:path';
import ignore from 'ignore';
import { ProjectReader, type ProjectFile } from '../../../ada/project-reader.js';
import { attribute, isExternallyBuilt, projectClosure, projectFileName, type Project } from '../../../ada/project.js';
import { sparkClaimOf } from '../../../ada/spark-mode.js';
import type { InputFile } from '../../../files/input-file.js';
import { isWithin } from '../../../files/paths.js';
import { readIfPresent } from '../../../files/read.js';
import { walkFolders } from '../../../files/walk.js';
import { DiskView, MOUNT_ROOT } from '../../../library/disk-view.js';
import { isSparkByDefault, ownUnits } from '../../../projects/own-units.js';
import { ProjectSources } from '../../../projects/project-sources.js';
import type { Environment } from '../../../process/run-process.js';

const NOT_SOURCES = /^(\..+|node_modules|alire)$/;

export interface FoundProject {
  project: Project;
  /** Relative to the repository. */
  path: string;
  mains: string[];
  sources: InputFile[];
  hasSpark: boolean;
  /** The project files of the repository that it finds only through a search path. */
  searched: string[];
  /** Why it cannot be built here. */
  obstacle: string | undefined;
}

/** Every project file that git would see, and those of them that lie in another repository's checkout. */
function findProjectFiles(root: string): { all: string[]; foreign: Set<string> } {
  const ignored = ignore().add(readIfPresent(join(root, '.gitignore'))?.toString() ?? '');
  const all: string[] = [];
  const checkouts: string[] = [];
  const visit = (folder: string, { files }: { files: string[] }): boolean => {
    if (folder !== '' && (NOT_SOURCES.test(basename(folder)) || ignored.ignores(`${folder}/`))) return false;
    // A link to another part of the repository would show its projects twice.
    const real = realpathSync.native(join(root, folder));
    if (real !== join(root, folder) && (isWithin(root, real) || isWithin(real, root))) return false;
    if (folder !== '' && existsSync(join(root, folder, '.git'))) checkouts.push(`${folder}/`);
    all.push(...files.flatMap((name) => (name.endsWith('.gpr') ? [join(folder, name)] : [])));
    return true;
  };
  walkFolders(root, visit, { onUnreadable: () => undefined });
  return { all, foreign: new Set(all.filter((path) => checkouts.some((folder) => path.startsWith(folder)))) };
}

function obstacleOf(project: Project, missing: readonly string[]): string | undefined {
  const [target] = attribute(project, 'target');
  if (target !== undefined) return `it is built for ${target}`;
  // A bare name may be an installed library, and Alire generates its configuration projects.
  const lost = missing.find((name) => name.includes('/') && !isAbsolute(name) && !name.endsWith('_config.gpr'));
  return lost && `it imports ${lost}, which is missing`;
}

/** Reads the repository's own project files, but for those with nothing to build. */
export function surveyProjects(root: string, env: Environment): FoundProject[] {
  const view = new DiskView();
  const read = (path: string): InputFile | undefined => view.file(path);
  const tree = { read, sourcesOf: (project: Project) => new ProjectSources(project, MOUNT_ROOT, view, read) };
  const { all, foreign } = findProjectFiles(root);
  const byName = new Map(all.toSorted((a, b) => b.length - a.length).map((path) => [basename(path), path]));

  return all.flatMap((path) => {
    const searched: string[] = [];
    const missing: string[] = [];
    const find = (name: string, folder: string): ProjectFile | undefined => {
      const fileName = projectFileName(name);
      const elsewhere = read(resolve(folder, fileName)) ? undefined : byName.get(fileName);
      const found = elsewhere === undefined ? resolve(folder, fileName) : join(root, elsewhere);
      const file = read(found);
      if (elsewhere !== undefined) searched.push(elsewhere);
      if (!file) missing.push(fileName);
      return file && { path: found, file };
    };
    const project = foreign.has(path)
      ? undefined
      : new ProjectReader({ find, external: (name) => (env[name] === '' ? undefined : env[name]) }).read(path, root);
    // A sparklib.gpr only gives the installed SPARKlib a place for its objects.
    if (!project || project.isAbstract || isExternallyBuilt(project) || project.name.startsWith('sparklib')) return [];
    const sources = ownUnits(tree, project).flatMap(({ files }) => [...files.values()]);
    const hasSpark = isSparkByDefault(tree, project) || sources.some((file) => sparkClaimOf(file).mode === 'on');
    const mains = attribute(project, 'main');
    if (sources.length === 0 && mains.length === 0) return [];
    return [{ project, path, mains, sources, hasSpark, searched, obstacle: obstacleOf(project, missing) }];
  });
}

/** The project files that tests may import or prove, relative to the repository. */
export function libraryProjectPaths(root: string, projects: readonly FoundProject[]): string[] {
  const imported = new Set(
    projects.flatMap(({ project }) =>
      projectClosure([project])
        .slice(1)
        .map(({ path }) => relative(root, path)),
    ),
  );
  const isTest = ({ project }: FoundProject): boolean => existsSync(join(project.folder, 'test.yaml'));
  const libraries = projects.filter(
    (found) => imported.has(found.path) || (found.mains.length === 0 && !isTest(found)),
  );
  // With no library, the units worth testing and proving are those of the programs.
  const own = libraries.length > 0 ? libraries : projects.filter((found) => !isTest(found));
  return [...new Set([...own.map(({ path }) => path), ...projects.flatMap(({ searched }) => searched)])].sort();
}

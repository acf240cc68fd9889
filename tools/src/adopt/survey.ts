import { isAbsolute, join, resolve } from 'node:path';
import { ProjectReader, type ProjectFile } from '../ada/project-reader.js';
import { attribute, isExternallyBuilt, projectFileName, type Project } from '../ada/project.js';
import { sparkClaimOf } from '../ada/spark-mode.js';
import { foldersUpTo, isCrate, readCrate, tablesIn, type Crate } from '../alire/manifest.js';
import { TestError } from '../errors.js';
import type { InputFile } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import { DiskView, MOUNT_ROOT } from '../library/disk-view.js';
import type { Environment } from '../process/run-process.js';
import { isSparkByDefault, ownUnits, type OwnUnit } from '../projects/own-units.js';
import { ProjectSources } from '../projects/project-sources.js';
import type { Omission } from './first-test.js';
import { isForeign, pathsMatching, type RepositoryFiles } from './repository.js';

const CROSS_COMPILER = /^gnat_(?!native$|external$)\w+_elf$/;

export interface FoundProject {
  project: Project;
  /** Relative to the repository. */
  path: string;
  crate: Crate | undefined;
  mains: string[];
  units: OwnUnit[];
  sources: InputFile[];
  hasSpark: boolean;
  /** The project files of the repository that it finds only through a search path. */
  searched: string[];
  /** The imports that are nowhere in the repository. */
  missing: string[];
}

/** Where projects are read. */
export interface Viewpoint {
  view: DiskView;
  env: Environment;
}

type Obstacle = Omit<Omission, 'subject'>;

function readProject(repository: RepositoryFiles, path: string, { view, env }: Viewpoint): FoundProject | undefined {
  const { root } = repository;
  const read = (file: string): InputFile | undefined => view.file(file);
  const tree = { read, sourcesOf: (project: Project) => new ProjectSources(project, MOUNT_ROOT, view, read) };
  const searched: string[] = [];
  const missing: string[] = [];
  const find = (name: string, folder: string): ProjectFile | undefined => {
    const fileName = projectFileName(name);
    const namesakes = [...repository.folders].flatMap(([each, files]) =>
      files.includes(fileName) ? join(each, fileName) : [],
    );
    const [elsewhere] = read(resolve(folder, fileName)) ? [] : namesakes.sort((a, b) => a.length - b.length);
    const found = elsewhere === undefined ? resolve(folder, fileName) : join(root, elsewhere);
    const file = read(found);
    if (elsewhere !== undefined) searched.push(elsewhere);
    if (!file) missing.push(fileName);
    return file && { path: found, file };
  };
  const external = (name: string): string | undefined => (env[name] === '' ? undefined : env[name]);
  const project = new ProjectReader({ find, external }).read(path, root);
  if (!project) return undefined;
  const units = project.isAbstract ? [] : ownUnits(tree, project);
  const sources = units.flatMap(({ files }) => [...files.values()]);
  const hasSpark = isSparkByDefault(tree, project) || sources.some((file) => sparkClaimOf(file).mode === 'on');
  const crateFolder = foldersUpTo(root, project.folder).find(isCrate);
  const crate = crateFolder === undefined ? undefined : readCrate(crateFolder);
  return { project, path, crate, mains: attribute(project, 'main'), units, sources, hasSpark, searched, missing };
}

const isAggregate = (project: Project): boolean => attribute(project, 'project_files').length > 0;

function crossTargetOf({ project, crate }: FoundProject): string | undefined {
  const needed = tablesIn(crate?.fields['depends-on']).flatMap((table) => Object.keys(table));
  return attribute(project, 'target')[0] ?? needed.find((name) => CROSS_COMPILER.test(name));
}

function obstacleOf(found: FoundProject, { root, hollow }: RepositoryFiles): Obstacle | undefined {
  const { project, missing, crate, sources, mains } = found;
  const places = [...attribute(project, 'source_dirs'), ...missing].map((path) => resolve(project.folder, path));
  const submodule = hollow.find((folder) => places.some((place) => isWithin(join(root, folder), place)));
  if (submodule !== undefined)
    return {
      reason: `it needs the submodule ${submodule}, which is empty`,
      next: 'Run "git submodule update --init", remove what init wrote, and run it again.',
    };
  const target = crossTargetOf(found);
  if (target !== undefined)
    return {
      reason: `it is built for ${target || 'another target'}`,
      next: 'Give it a scenario for this machine, and add a test.',
    };
  // A bare name may be an installed library, and Alire generates its configuration projects.
  const lost = missing.find(
    (name) => name.includes('/') && !isAbsolute(name) && !(crate && name.endsWith('_config.gpr')),
  );
  if (lost !== undefined)
    return { reason: `it imports ${lost}, which is missing`, next: 'Fetch or generate that, and add a test.' };
  if (isExternallyBuilt(project)) return { reason: 'it is built already', next: 'Tests can import it as it is.' };
  if (isAggregate(project)) return { reason: 'it only aggregates other projects', next: 'Those are taken one by one.' };
  if (sources.length > 0 || mains.length > 0) return undefined;
  return {
    reason: 'it has no Ada source',
    next: 'If it gets some by a scenario or a generator, add it to workspace.json.',
  };
}

/** Asking Alire may mean downloads, so it is asked only if the configuration may decide what a project holds. */
function needsConfiguration(found: FoundProject): boolean {
  const choosesFiles = /\bcase\s+\w+_config\b|\bfor\s+(main|\w*source_\w+)\s+use[^;]*(?<!_list)_config\b/i;
  return (
    found.crate !== undefined &&
    crossTargetOf(found) === undefined &&
    choosesFiles.test(found.project.file.bytes.toString())
  );
}

/** Reads the repository's own project files. `configured` gives the viewpoint of a crate. */
export async function surveyProjects(
  repository: RepositoryFiles,
  env: Environment,
  configured: (crate: Crate) => Promise<Viewpoint>,
): Promise<{ projects: FoundProject[]; leftOut: FoundProject[]; omissions: Omission[] }> {
  const plain = { view: new DiskView(), env };
  const all = pathsMatching(repository, /\.gpr$/);
  const projects: FoundProject[] = [];
  const leftOut: FoundProject[] = [];
  const omissions: Omission[] = repository.checkouts
    .filter((folder) => all.some((path) => path.startsWith(`${folder}/`)))
    .map((subject) => ({
      subject,
      reason: 'it is another repository',
      next: 'Its tests belong in a workspace of its own.',
    }));
  for (const path of all.filter((each) => !isForeign(repository, each))) {
    try {
      let found = readProject(repository, path, plain);
      if (found?.crate && needsConfiguration(found))
        found = readProject(repository, path, await configured(found.crate));
      // A sparklib.gpr only gives the installed SPARKlib a place for its objects.
      if (!found || found.project.name.startsWith('sparklib')) continue;
      if (found.project.isAbstract && !isAggregate(found.project)) continue;
      const obstacle = obstacleOf(found, repository);
      if (obstacle) omissions.push({ subject: path, ...obstacle });
      (obstacle ? leftOut : projects).push(found);
    } catch (error) {
      if (!(error instanceof TestError)) throw error;
      omissions.push({
        subject: path,
        reason: error.message.replace(/\.$/, ''),
        next: 'Then add it to workspace.json, or add a test.',
      });
    }
  }
  return { projects, leftOut, omissions };
}

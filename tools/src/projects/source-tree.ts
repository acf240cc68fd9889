import { basename, dirname, extname, join, relative } from 'node:path';
import {
  attribute,
  isExternallyBuilt,
  isPattern,
  libraryFolders,
  lineage,
  objectFolder,
  patternOf,
  proofFolder,
  provesWholeTree,
  valuesLike,
  type Project,
} from '../ada/project.js';
import { factsOf } from '../ada/source-facts.js';
import type { InputFile } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import { isFolder } from '../files/read.js';
import { MOUNT_ROOT } from '../library/disk-view.js';
import { filesWhoseSwitchesAreRead, filesWithProofSwitches } from './file-switches.js';
import type { ProjectSources } from './project-sources.js';
import type { ProjectTree } from './project-tree.js';
import { possibleReferences } from './references.js';
import { UnitClosure } from './unit-closure.js';

export interface LibraryFile {
  /** Names the file in a key, wherever the library is. */
  label: string;
  file: InputFile;
  project: Project;
  isSource: boolean;
  /** An installed library is read where it is. All else is copied. */
  inPlace: boolean;
}

/**
 * What one client needs from outside its own folder. Only this is staged, so a unit that is missing from the key
 * is also missing from the build: a gap fails the test instead of leaving a stale pass.
 */
export interface SourceTree {
  projects: ProjectTree;
  files: Map<string, LibraryFile>;
  /** Sources that a project file names, so that they must exist, but that nothing compiles. A key has only their names. */
  bystanders: Map<string, LibraryFile>;
  /** The sources that are left out although they have Proof_Switches, which the staged projects therefore lose. */
  unswitched: string[];
  sourceFolders: string[];
  /** Real paths, with `*` and `**`, at which a new or deleted file matters. */
  watched: string[];
  /** Environment variables that the sources may read. */
  variables: string[];
  /** Whether a library has a file of this name that was left out. */
  leavesOut: (name: string) => boolean;
}

/** gnatprove 16 comes with a SPARKlib that is said to be built, but lacks the library folder that the tools insist on. */
function isReadyMade(project: Project): boolean {
  return isExternallyBuilt(project) && libraryFolders(project).every(isFolder);
}

/** Whether the tools may read a project where it is. One that any of them would build is copied, with its parts. */
function isInstalled(tree: ProjectTree, project: Project): boolean {
  const { libraries, projects } = tree;
  const { path } = project;
  if (isWithin(MOUNT_ROOT, path) || isWithin(libraries.workspace.root, path)) return false;
  if (!project.isAbstract)
    return projects.every((reading) => reading.path !== path || isReadyMade(tree.ownerOf(reading)));
  const users = projects.filter(
    (user) => !user.isAbstract && user.folder === project.folder && user.imports.some((each) => each.path === path),
  );
  if (users.length > 0) return users.every((user) => isInstalled(tree, user));
  return isExternallyBuilt(project) || libraries.systemFolders.some((folder) => isWithin(folder, path));
}

/** A project that the tool compiles as a whole has no bystanders: every source that is staged gets compiled. */
function isCompiledWhole(tree: ProjectTree, project: Project): boolean {
  const { compiles, onlyFiles } = tree.needs;
  return (compiles !== 'mains' && !onlyFiles) || attribute(tree.ownerOf(project), 'library_name').length > 0;
}

function needsEveryUnit(tree: ProjectTree, sources: ProjectSources): boolean {
  const { compiles, onlyFiles, provesImports } = tree.needs;
  const owner = tree.ownerOf(sources.project);
  const isStandAlone = valuesLike(owner, /^(library_interface|interfaces)$/).length > 0;
  if (sources.isMixed || isStandAlone || compiles === 'everything') return true;
  if (tree.needs.tool === 'gnatprove' && [...tree.requested].some(provesWholeTree)) return true;
  if (provesImports && [...tree.requested].some((root) => attribute(root, 'main').length === 0)) return true;
  if (!tree.requested.has(owner) || onlyFiles) return false;
  return compiles === 'project' || attribute(owner, 'main').length === 0;
}

/** Only gnatprove looks at Proof_Switches. From release 16 it checks those of imported projects too. */
function switchedFiles({ needs, projects }: ProjectTree): string[] {
  return needs.tool === undefined ? [] : projects.flatMap(filesWithProofSwitches);
}

function reachUnits(tree: ProjectTree, all: ProjectSources[]): UnitClosure {
  const { client, needs } = tree;
  const roots = [...tree.requested];
  const closure = new UnitClosure(all, tree.libraries.view);
  const extensions = all.filter(({ project }) => project.extended);
  for (const [path, file] of client.files) {
    const name = basename(path).toLowerCase();
    const unit = all.map((sources) => sources.unitOf(name)).find((candidate) => candidate !== undefined);
    if (unit === undefined) continue;
    closure.follow(factsOf(file), unit);
    // A client may add a child to a library unit, and an extending project may replace one part of a unit.
    const isReplacement = extensions.some((sources) => sources.allFolders.includes(dirname(join(client.home, path))));
    if (isReplacement) closure.addUnit(unit);
    else if (unit.includes('.')) closure.addUnit(unit.slice(0, unit.lastIndexOf('.')));
  }
  for (const unit of [...(needs.units ?? []), ...roots.flatMap((root) => valuesLike(root, /^roots\(/))]) {
    if (isPattern(unit)) closure.addUnitsLike(patternOf(unit.toLowerCase()));
    else closure.addUnit(unit.toLowerCase());
  }
  const mains = needs.onlyFiles ? [] : roots.flatMap((root) => attribute(root, 'main'));
  for (const name of [...(needs.files ?? []), ...mains].map((file) => basename(file).toLowerCase())) {
    // A main may be named without its suffix.
    for (const file of [name, `${name}.adb`]) closure.addFileNamed(file);
  }
  if (switchedFiles(tree).length > 0)
    for (const { file } of tree.projects)
      for (const name of filesWhoseSwitchesAreRead(file.bytes)) closure.addFileNamed(name);
  for (const sources of all) {
    if (needsEveryUnit(tree, sources)) closure.addWhole(sources);
    else if (isCompiledWhole(tree, sources.project)) for (const name of sources.mentioned) closure.addFileNamed(name);
  }
  closure.complete();
  // The tools refuse a project with no source.
  const reached = new Set(closure.files.values());
  for (const sources of all.filter((each) => !reached.has(each) && !isInstalled(tree, each.project))) {
    const isLent = [...reached].some(({ folders }) => folders.some((folder) => sources.folders.includes(folder)));
    const [unit] = isLent ? [] : sources.units().sort();
    if (unit !== undefined) closure.addUnit(unit);
  }
  closure.complete();
  return closure;
}

/** Every file that is named, or excluded by name, with the project whose folders hold it. */
function namedFiles(tree: ProjectTree, all: ProjectSources[]): [path: string, project: Project][] {
  return all
    .filter(({ project }) => !isInstalled(tree, project))
    .flatMap((sources) => {
      // An extending project may mention what it inherits.
      const holders = all.filter(({ project }) => lineage(sources.project).includes(project));
      return [...sources.mentioned, ...sources.excluded].flatMap((name) =>
        holders.flatMap((holder) => holder.filesNamed(name).map((path): [string, Project] => [path, holder.project])),
      );
    });
}

/** The folder of the recorded proofs of a library that is proved in place. */
function recordedProofs(tree: ProjectTree, project: Project): string[] {
  const folder = tree.requested.has(project) && tree.needs.tool !== undefined ? proofFolder(project) : undefined;
  return folder === undefined || tree.client.holds(folder) ? [] : [folder];
}

/** What an externally built project brings ready-made, and recorded proofs. */
function readyMadeFiles(tree: ProjectTree, project: Project): string[] {
  const { view } = tree.libraries;
  const recorded = recordedProofs(tree, project).flatMap((folder) => view.filesUnder(folder));
  if (!isExternallyBuilt(tree.ownerOf(project))) return recorded;
  const [name] = attribute(project, 'library_name');
  const isProduct = (file: string): boolean =>
    /\.(ali|o)$/.test(file) || basename(file).startsWith(`lib${name ?? ''}.`);
  const places = name === undefined ? [objectFolder(project)] : libraryFolders(project);
  return places.flatMap((folder) => view.filesIn(folder)).filter(isProduct);
}

export function collectSourceTree(tree: ProjectTree): SourceTree {
  const { client, libraries, projects } = tree;
  const all = projects.map((project) => tree.sourcesOf(project));
  const closure = reachUnits(tree, all);
  const files = new Map<string, LibraryFile>();
  const bystanders = new Map<string, LibraryFile>();
  const add = (path: string, project: Project, isSource: boolean, to = files): void => {
    const file = client.holds(path) || files.has(path) ? undefined : libraries.view.file(path);
    if (!file) return;
    const place = isWithin(MOUNT_ROOT, path)
      ? path.split('/').slice(3).join('/')
      : `${project.name}/${relative(project.folder, path)}`;
    to.set(path, { label: `library/${place}`, file, project, isSource, inPlace: isInstalled(tree, project) });
  };
  for (const [path, { project }] of closure.files) add(path, project, true);
  const absent: string[] = [];
  for (const project of projects) {
    const references = possibleReferences(tree, project);
    for (const path of [project.path, ...references, ...readyMadeFiles(tree, project)]) add(path, project, false);
    // Most values of switches are no files, but one with an extension may be a file that has just been deleted.
    absent.push(...references.filter((path) => extname(path) && !files.has(path)));
  }
  for (const [path, project] of namedFiles(tree, all)) add(path, project, true, bystanders);
  const proofs = projects.flatMap((project) => recordedProofs(tree, project)).map((folder) => `${folder}/**/*`);
  const watched = [...closure.watched, ...tree.sought, ...absent, ...proofs].filter((path) => !client.holds(path));
  const leavesOut = (name: string): boolean =>
    all.some((sources) => sources.sourcesNamed(name).some((path) => !files.has(path)));
  return {
    projects: tree,
    files,
    bystanders,
    unswitched: switchedFiles(tree).filter(leavesOut),
    sourceFolders: all.flatMap(({ project, folders, excludedFolders }) =>
      isInstalled(tree, project) ? [] : [...folders, ...excludedFolders],
    ),
    watched: watched.map((path) => libraries.view.realPath(path)),
    variables: closure.readsEnvironment ? [...closure.variables] : [],
    leavesOut,
  };
}

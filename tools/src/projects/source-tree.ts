import { basename, dirname, extname, isAbsolute, join } from 'node:path';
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
import type { InputFile } from '../files/input-file.js';
import { isWithin, pathFrom, summitOf } from '../files/paths.js';
import { isFolder } from '../files/read.js';
import { MOUNT_ROOT } from '../library/disk-view.js';
import { filesWhoseSwitchesAreRead, filesWithProofSwitches } from './file-switches.js';
import { IncludedFiles } from './included-files.js';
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

/** What a tool has shown a closure to lack. */
export interface Widening {
  /** Every source of every project. */
  whole: boolean;
  /** Paths, as the tool wrote them. */
  missed: string[];
  /** The user's files that this has added to those of the key. */
  gained: string[];
  /** The link failed with every source too, so what was gained did not decide the result. */
  wasInVain?: boolean;
}

/**
 * What one client needs from outside its own folder. Only this is staged, so a unit that is missing from the key
 * is also missing from the build: a gap stops the tool, and the tree is widened, instead of leaving a stale pass.
 */
export interface SourceTree {
  projects: ProjectTree;
  files: Map<string, LibraryFile>;
  /** Sources that a project file names, so that they must exist, but that nothing compiles. A key has only their names. */
  bystanders: Map<string, LibraryFile>;
  /** The sources that are left out although they have Proof_Switches, which the staged projects therefore lose. */
  unswitched: string[];
  sourceFolders: string[];
  /** The folders that relative paths pass through. */
  waypoints: string[];
  /** Whether a source names a file by a relative path that leads into the client or out of it. */
  crossesClient: boolean;
  /** The names and digests of the files that a library's objects may hold, and that the compiler keeps no record of. */
  embedded: string[];
  widening: Widening;
  /** What a widening can be foreseen to gain: any source of its projects, or files from anywhere. */
  mayGain: { sources: boolean; files: boolean };
  /** Real paths, with `*` and `**`, at which a new or deleted file matters. */
  watched: string[];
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

/** For a main in another language that has no `Roots`, gprbuild binds every Ada unit of the tree. */
function hasForeignMain(tree: ProjectTree): boolean {
  return [...tree.requested].some((root) => {
    const sources = tree.sourcesOf(root);
    const mains = [...attribute(root, 'main'), ...(tree.needs.files ?? [])];
    return sources.isMixed && mains.some((main) => sources.unitOf(main.toLowerCase()) === undefined);
  });
}

/** Whether all of its objects go into a library that this build links. */
function isLinkedWhole(tree: ProjectTree, project: Project): boolean {
  const owner = tree.ownerOf(project);
  return tree.needs.tool !== 'gnatprove' && attribute(owner, 'library_name').length > 0 && !isExternallyBuilt(owner);
}

function needsEveryUnit(tree: ProjectTree, sources: ProjectSources): boolean {
  const { compiles, onlyFiles, provesImports } = tree.needs;
  const owner = tree.ownerOf(sources.project);
  const isStandAlone = valuesLike(owner, /^(library_interface|interfaces)$/).length > 0;
  if (sources.isMixed || isStandAlone || compiles === 'everything') return true;
  if (tree.projects.some((each) => each.aggregated.includes(owner) && isLinkedWhole(tree, each))) return true;
  if (tree.needs.tool === 'gnatprove' && [...tree.requested].some(provesWholeTree)) return true;
  if (provesImports && [...tree.requested].some((root) => attribute(root, 'main').length === 0)) return true;
  if (!tree.requested.has(owner) || onlyFiles) return false;
  return compiles === 'project' || attribute(owner, 'main').length === 0;
}

/** Only gnatprove looks at Proof_Switches. From release 16 it checks those of imported projects too. */
function switchedFiles({ needs, projects }: ProjectTree): string[] {
  return needs.tool === undefined ? [] : projects.flatMap(filesWithProofSwitches);
}

function reachUnits(tree: ProjectTree, all: ProjectSources[], included: IncludedFiles, whole: boolean): UnitClosure {
  const { client, needs } = tree;
  const roots = [...tree.requested];
  const closure = new UnitClosure(all, tree.libraries.view);
  const extensions = all.filter(({ project }) => project.extended);
  const holderOf = (path: string): Project | undefined =>
    all.find(({ allFolders }) => allFolders.includes(dirname(path)))?.project;
  for (const unit of included.linkedUnits) closure.addUnit(unit);
  for (const [path, file] of client.files) {
    const name = basename(path).toLowerCase();
    const unit = all.map((sources) => sources.unitOf(name)).find((candidate) => candidate !== undefined);
    if (unit === undefined) continue;
    closure.follow(file, unit);
    if (roots[0]) included.addNamedBy(join(client.home, path), file, holderOf(join(client.home, path)) ?? roots[0]);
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
  const takesAll = whole || hasForeignMain(tree);
  for (const sources of all) {
    if (needsEveryUnit(tree, sources) || (takesAll && !isInstalled(tree, sources.project))) closure.addWhole(sources);
    else if (isCompiledWhole(tree, sources.project)) {
      for (const name of sources.mentioned) closure.addFileNamed(name);
      if (isLinkedWhole(tree, sources.project)) closure.addExporters(sources);
    }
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
function namedFiles(all: ProjectSources[], copied: ProjectSources[]): [path: string, project: Project][] {
  return copied.flatMap((sources) => {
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

/** Adds what the reached Ada sources embed or link. */
function includeForUnits(tree: ProjectTree, closure: UnitClosure, included: IncludedFiles): void {
  for (const [path, sources] of closure.files) {
    const file = sources.isMixed && sources.isForeign(basename(path)) ? undefined : tree.read(path);
    if (file) included.addNamedBy(path, file, sources.project);
  }
}

/** The folders that the paths of a project's folders climb to. */
function summitsOf(project: Project): string[] {
  const written = valuesLike(project, /_dirs?$/).filter((path) => path.includes('..'));
  return written.flatMap((path) => summitOf(isAbsolute(path) ? path : `${project.folder}/${path}`) ?? []);
}

export function collectSourceTree(
  tree: ProjectTree,
  widening: Widening = { whole: false, missed: [], gained: [] },
): SourceTree {
  const { client, libraries, projects } = tree;
  const all = projects.map((project) => tree.sourcesOf(project));
  const copied = all.filter(({ project }) => !isInstalled(tree, project));
  const isCopied = new Set(copied.map(({ project }) => project));
  const included = new IncludedFiles(tree, [...isCopied]);
  const closure = reachUnits(tree, all, included, widening.whole);
  includeForUnits(tree, closure, included);
  // A compiler's configuration may take files with any suffix for sources.
  for (const { project, folders } of widening.whole ? copied.filter(({ isMixed }) => isMixed) : [])
    for (const folder of folders) included.addFolder(folder, project);
  for (const name of widening.missed) included.addMissed(name);
  const files = new Map<string, LibraryFile>();
  const bystanders = new Map<string, LibraryFile>();
  const add = (path: string, project: Project, isSource: boolean, to = files, found?: InputFile): void => {
    const file = client.holds(path) || files.has(path) ? undefined : (found ?? libraries.view.file(path));
    if (!file) return;
    const place = isWithin(MOUNT_ROOT, path)
      ? path.split('/').slice(3).join('/')
      : `${project.name}/${pathFrom(project.folder, path)}`;
    to.set(path, { label: `library/${place}`, file, project, isSource, inPlace: !isCopied.has(project) });
  };
  for (const [path, { project }] of closure.files) add(path, project, true);
  for (const [path, { file, project }] of included.files) add(path, project, false, files, file);
  const absent: string[] = [];
  for (const project of projects) {
    const references = possibleReferences(tree, project);
    for (const path of [project.path, ...references, ...readyMadeFiles(tree, project)]) add(path, project, false);
    // Most values of switches are no files, but one with an extension may be a file that has just been deleted.
    absent.push(...references.filter((path) => extname(path) && !files.has(path)));
  }
  for (const [path, project] of namedFiles(all, copied)) add(path, project, true, bystanders);
  const proofs = projects.flatMap((project) => recordedProofs(tree, project)).map((folder) => `${folder}/**/*`);
  const watched = [...closure.watched, ...included.watched, ...tree.sought, ...absent, ...proofs].filter(
    (path) => !client.holds(path),
  );
  const leavesOut = (name: string): boolean =>
    all.some((sources) => sources.sourcesNamed(name).some((path) => !files.has(path)));
  return {
    projects: tree,
    files,
    bystanders,
    unswitched: switchedFiles(tree).filter(leavesOut),
    sourceFolders: copied.flatMap(({ folders, excludedFolders }) => [...folders, ...excludedFolders]),
    waypoints: [
      ...included.waypoints,
      ...copied.flatMap(({ project }) => [...summitsOf(project), ...(tree.summits.get(project.folder) ?? [])]),
    ],
    crossesClient: included.crossesClient,
    embedded: [...included.embedded].sort(),
    widening,
    mayGain: {
      // Only a library gives the linker a unit that no with clause leads to.
      sources: included.worksOut.symbols && copied.some(({ project }) => isLinkedWhole(tree, project)),
      files: included.worksOut.files,
    },
    watched: watched.map((path) => libraries.view.realPath(path)),
    leavesOut,
  };
}

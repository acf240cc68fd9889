import { basename, dirname, join, relative } from 'node:path';
import { isExternallyBuilt, lineage, projectClosure, type Project } from '../ada/project.js';
import { isWithin } from '../files/paths.js';
import { MOUNT_ROOT } from '../library/disk-view.js';
import type { AdaNeeds, ProjectTree } from '../projects/project-tree.js';
import type { LibraryFile, SourceTree } from '../projects/source-tree.js';
import type { FileCoverage, Measured } from './model.js';

/** A source of a library under test. */
export interface MeasuredFile extends LibraryFile {
  /** In the project tree. */
  path: string;
  /** Of the user's file, which body mode rewrites without moving a line. */
  digest: string;
}

/** All of a library, as programs see it. */
export function wholeLibrary(library: string): AdaNeeds {
  return { projects: [{ library }], compiles: 'everything', bodyMode: true };
}

const DEPENDENCY_FOLDER = /(^|\/)(alire|node_modules)\//;

/** The libraries, and the workspace's other projects but for those of its tests and its package managers. */
function projectsUnderTest({ projects, libraries: { plain, workspace } }: ProjectTree): Set<Project> {
  const isLibrary = ({ path }: Project): boolean =>
    isWithin(MOUNT_ROOT, path) || plain.some(({ project }) => project === path);
  const isOwn = ({ path }: Project): boolean =>
    isWithin(workspace.root, path) &&
    !isWithin(workspace.testsRoot, path) &&
    !DEPENDENCY_FOLDER.test(relative(workspace.root, path));
  return new Set([...projects.filter(isLibrary).flatMap(lineage), ...projects.filter(isOwn)]);
}

/** A key's label starts with the name of the project, which two libraries of a workspace may share. */
function labelOf(
  { libraries: { plain, workspace } }: ProjectTree,
  path: string,
  { label, project }: LibraryFile,
): string {
  const namesakes = plain.filter((library) => basename(library.project) === basename(project.path));
  return namesakes.length > 1 ? `workspace/${relative(workspace.root, path)}` : label;
}

/** The staged library sources that a build can instrument. */
export function libraryFiles({ projects: tree, files }: SourceTree): MeasuredFile[] {
  const wanted = projectsUnderTest(tree);
  const folders = new Map(tree.projects.map((project) => [project, new Set(tree.sourcesOf(project).folders)]));
  return [...files].flatMap(([path, entry]) => {
    const { isSource, inPlace, file } = entry;
    // A test's sparklib.gpr names the folders of the project that it extends.
    const project = lineage(entry.project).findLast((each) => folders.get(each)?.has(dirname(path))) ?? entry.project;
    const isMeasured = isSource && !inPlace && wanted.has(project) && !isExternallyBuilt(tree.ownerOf(project));
    const digest = file.origin?.digest ?? file.digest;
    return isMeasured ? [{ ...entry, label: labelOf(tree, path, entry), project, path, digest }] : [];
  });
}

/** Those of `files` that a build of `root` reads, and those that an extending project has another version of. */
export function filesOfBuild(
  tree: ProjectTree,
  root: Project,
  files: readonly MeasuredFile[],
): { read: MeasuredFile[]; replaced: MeasuredFile[] } {
  const members = projectClosure([root]);
  const extensions = members.flatMap((member) =>
    member.extended ? [{ parents: lineage(member.extended), sources: tree.sourcesOf(member) }] : [],
  );
  const isReplaced = ({ path, project }: MeasuredFile): boolean =>
    extensions.some(
      ({ parents, sources }) =>
        parents.includes(project) &&
        sources.allFolders.map((folder) => join(folder, basename(path))).some((own) => own !== path && tree.read(own)),
    );
  // Roots with different targets or run-time libraries each have their own reading of a project.
  const byPath = new Map(members.map((member) => [member.path, member]));
  const inherited = files.flatMap((file) => {
    const project = byPath.get(file.project.path);
    return project ? { ...file, project } : [];
  });
  return { read: inherited.filter((file) => !isReplaced(file)), replaced: inherited.filter(isReplaced) };
}

/** Tools name a source by its base name, which is unique within one build. */
export function byBaseName(files: Iterable<MeasuredFile>): Map<string, MeasuredFile> {
  return new Map([...files].map((file) => [basename(file.path), file]));
}

export function labelled({ label, project, digest }: MeasuredFile, measured: Measured): [string, FileCoverage] {
  return [label, { project: project.name, digest, ...measured }];
}

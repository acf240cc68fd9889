import { join, resolve } from 'node:path';
import { attributesLike, objectFolder, type Project } from '../ada/project.js';
import { sourceText, tokenize } from '../ada/tokens.js';
import { isWithin } from '../files/paths.js';
import type { ProjectTree } from './project-tree.js';

const NAMES_FILES = /(switches|options|pragmas|_file|^runtime)(\(|$)/;
const FOLDER_SWITCH = /^(?:-[IL]|-a[IOL]|-i(?:system|quote|dirafter))(.*)/;

/** The files that a project's switches and attributes name, such as configuration pragmas. */
export function referencedFiles(tree: ProjectTree, project: Project, keys: RegExp = NAMES_FILES): string[] {
  return possibleReferences(tree, project, keys).filter((path) => tree.read(path));
}

/** Those, and the paths that they would name if a file were there. */
export function possibleReferences(tree: ProjectTree, project: Project, keys: RegExp = NAMES_FILES): string[] {
  return attributesLike(project, keys).flatMap(([key, values]) =>
    values
      .flatMap((value) => (/^-W[lap],/.test(value) ? value.split(',').slice(1) : value))
      .flatMap((value, at, all) => {
        if (key.startsWith('runtime(')) return runtimeFiles(tree, project, value);
        const [, folder] = FOLDER_SWITCH.exec(value) ?? [];
        return folder === undefined
          ? namedBy(tree, project, value)
          : searchedFiles(tree, project, folder || (all[at + 1] ?? '.'));
      }),
  );
}

/** The compiler runs in the object folder, but gprbuild resolves some paths against the project's. */
function meanings(project: Project, written: string): string[] {
  return [...new Set([project.folder, objectFolder(project)].map((base) => resolve(base, written)))];
}

function namedBy(tree: ProjectTree, project: Project, value: string): string[] {
  const [prefix = ''] = /^(-[\w-]+=|-T|@)/.exec(value) ?? [];
  const written = value.slice(prefix.length);
  if (written.startsWith('-')) return [];
  if (prefix === '--RTS=') return runtimeFiles(tree, project, written);
  return prefix === '-gnatep=' ? preprocessorFiles(tree, project, written) : meanings(project, written);
}

function isInWorkspace({ client, libraries }: ProjectTree, path: string): boolean {
  return !client.holds(path) && isWithin(libraries.workspace.root, path);
}

/** What the compiler or the linker can find in a folder that it is told to search. */
function searchedFiles(tree: ProjectTree, project: Project, folder: string): string[] {
  const { view } = tree.libraries;
  return meanings(project, folder)
    .filter((path) => isInWorkspace(tree, path))
    .flatMap((path) => [...view.filesIn(path), ...view.headersUnder(path)]);
}

/** A run-time library that is named by its path is no part of the compiler, so the tool's digest lacks it. */
function runtimeFiles(tree: ProjectTree, project: Project, written: string): string[] {
  if (!written.includes('/')) return [];
  const folder = resolve(project.folder, written);
  return isInWorkspace(tree, folder) ? tree.libraries.view.filesUnder(folder) : [join(folder, 'adalib/libgnat.a')];
}

/** The preprocessor's data file, and the files of definitions that it names, which lie among the sources. */
function preprocessorFiles(tree: ProjectTree, project: Project, written: string): string[] {
  const data = meanings(project, written);
  const definitions = data
    .flatMap((path) => tree.read(path) ?? [])
    .flatMap(({ bytes }) => tokenize(sourceText(bytes)))
    // A line may start with the name of the source that it is about.
    .flatMap(({ kind, value }) => (kind === 'string' && !/\.ad[sb]$/.test(value) ? value : []));
  const { allFolders } = tree.sourcesOf(project);
  return [...data, ...definitions.flatMap((name) => allFolders.map((folder) => resolve(folder, name)))];
}

import { basename, isAbsolute, join, resolve } from 'node:path';
import { attributesLike, isExternallyBuilt, objectFolder, valuesLike, type Project } from '../ada/project.js';
import { sourceText, tokenize } from '../ada/tokens.js';
import { isWithin } from '../files/paths.js';
import { buildProductsAmong } from './build-products.js';
import type { ProjectTree } from './project-tree.js';

const NAMES_FILES = /(switches|options|pragmas|_file|^runtime)(\(|$)/;
const FILE_SWITCH = /^(-[\w-]+=|-T|@)/;
const FOLDER_SWITCH = /^(?:-[IL]|-a[IOL]|-i(?:system|quote|dirafter))(.*)/;

/** The files that a project's switches and attributes name, such as configuration pragmas. */
export function referencedFiles(tree: ProjectTree, project: Project, keys: RegExp = NAMES_FILES): string[] {
  return possibleReferences(tree, project, keys).filter((path) => tree.read(path));
}

/** Those, and the paths that they would name if a file were there. */
export function possibleReferences(tree: ProjectTree, project: Project, keys: RegExp = NAMES_FILES): string[] {
  return attributesLike(project, keys).flatMap(([key, values]) => {
    if (key.startsWith('runtime(')) return values.flatMap((value) => runtimeFiles(tree, project, value));
    const { folders, words } = readSwitches(values);
    return [
      ...folders.flatMap((folder) => searchedFolders(tree, project, folder)).flatMap((each) => filesFound(tree, each)),
      ...words.flatMap((word) => namedBy(tree, project, word)),
    ];
  });
}

/** The folders, as written from the object folder or the project's, in which its switches have headers looked for. */
export function includeFolders(tree: ProjectTree, project: Project): string[] {
  const { folders } = readSwitches(valuesLike(project, /^(compiler|builder)\..*switches/));
  return folders.flatMap((folder) => searchedFolders(tree, project, folder));
}

/** The paths, from the folder that the linker runs in, of the files that its options may name. */
export function linkerReferences(tree: ProjectTree, cwd: string, options: readonly string[]): string[] {
  const { folders, words } = readSwitches(options);
  const found = folders
    .filter((folder) => !isAbsolute(folder))
    .flatMap((folder) => tree.libraries.view.filesIn(resolve(cwd, folder)).map((path) => join(folder, basename(path))));
  return [...found, ...words.map((word) => word.replace(FILE_SWITCH, '')).filter((word) => !word.startsWith('-'))];
}

/** Parts the folders that switches have searched from their other words. */
function readSwitches(values: readonly string[]): { folders: string[]; words: string[] } {
  const all = values.flatMap((value) => (/^-W[lap],/.test(value) ? value.split(',').slice(1) : value));
  return {
    folders: all.flatMap((value, at) => {
      const [, folder] = FOLDER_SWITCH.exec(value) ?? [];
      return folder === '' ? (all[at + 1] ?? '.') : (folder ?? []);
    }),
    words: all.filter((value) => !FOLDER_SWITCH.test(value)),
  };
}

/** The compiler runs in the object folder, but gprbuild resolves some paths against the project's. */
const basesOf = (project: Project): string[] => [...new Set([project.folder, objectFolder(project)])];

function meanings(project: Project, written: string): string[] {
  return [...new Set(basesOf(project).map((base) => resolve(base, written)))];
}

function namedBy(tree: ProjectTree, project: Project, value: string): string[] {
  const [prefix = ''] = FILE_SWITCH.exec(value) ?? [];
  const written = value.slice(prefix.length);
  if (written.startsWith('-')) return [];
  if (prefix === '--RTS=') return runtimeFiles(tree, project, written);
  return prefix === '-gnatep=' ? preprocessorFiles(tree, project, written) : meanings(project, written);
}

function isInWorkspace({ client, libraries }: ProjectTree, path: string): boolean {
  return !client.holds(path) && isWithin(libraries.workspace.root, path);
}

/** What a searched folder may mean, with its `..` left in. An installed one, such as /usr/include, is read in place. */
function searchedFolders(tree: ProjectTree, project: Project, written: string): string[] {
  if (!isAbsolute(written)) return basesOf(project).map((base) => `${base}/${written}`);
  const movesWithProject = written.startsWith(`${project.folder}/`) && !isExternallyBuilt(project);
  return movesWithProject || isWithin(tree.libraries.workspace.root, resolve(written)) ? [written] : [];
}

/** What the compiler or the linker can find in a folder that it is told to search. */
function filesFound({ client, libraries: { view }, projects }: ProjectTree, written: string): string[] {
  const folder = resolve(written);
  if (client.holds(folder)) return [];
  const files = view.filesIn(folder);
  const isBuiltInto = projects.some((project) => !isExternallyBuilt(project) && objectFolder(project) === folder);
  const products = buildProductsAmong(isBuiltInto ? files.map((path) => basename(path)) : []);
  return [...files.filter((path) => !products.has(basename(path))), ...view.headersUnder(folder)];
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

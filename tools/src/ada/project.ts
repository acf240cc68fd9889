import { resolve } from 'node:path';
import type { InputFile } from '../files/input-file.js';

export type ProjectValue = string | string[];

/** A project file, evaluated under one scenario. Names are in lower case. */
export interface Project {
  name: string;
  path: string;
  folder: string;
  file: InputFile;
  /** Imported and aggregated projects. */
  imports: Project[];
  aggregated: Project[];
  extended?: Project;
  /** The file names of the imports that were found nowhere. */
  missing: string[];
  /** Keyed as `source_dirs`, `builder.switches(ada)` or `naming.spec(a.b)`. Only `external(Name)` keeps its case. */
  attributes: Map<string, ProjectValue>;
  variables: Map<string, ProjectValue>;
  /** The external variables that were read, with the values given to them. */
  externals: Map<string, string | undefined>;
  /** Those by which it cuts strings into lists. */
  separators: Set<string>;
  isAbstract: boolean;
  /** The first function that it calls and whose result we cannot tell. */
  unevaluated?: string;
}

const INHERITED = /^(languages|main|library_name|target|runtime\(.*)$/;

export const isProjectFile = (path: string): boolean => /\.gpr$/i.test(path);

/** The file that a `with` clause means. */
export function projectFileName(name: string): string {
  return (isProjectFile(name) ? name : `${name}.gpr`).replaceAll('\\', '/');
}

export const isPattern = (text: string): boolean => /[*?[]/.test(text);

/** A pattern of a project file, for names of units, folders or project files. */
export function patternOf(written: string): RegExp {
  const wildcards: Record<string, string> = { '**/': '(.*/)?', '*': '[^/]*', '?': '[^/]' };
  const source = written.replace(
    /(\[[\w-]+\])|\*\*\/|[^\w/]/g,
    (text, choice: string | undefined) => choice ?? wildcards[text] ?? `\\${text}`,
  );
  return new RegExp(`^${source}$`);
}

const listOf = (value: ProjectValue): string[] => (typeof value === 'string' ? [value] : value);

export function attribute(project: Project, key: string): string[] {
  const value = project.attributes.get(key);
  if (value !== undefined) return listOf(value);
  return project.extended && INHERITED.test(key) ? attribute(project.extended, key) : [];
}

/** Every attribute whose key matches, as pairs of key and values. */
export function attributesLike(project: Project, key: RegExp): [string, string[]][] {
  const found: [string, string[]][] = [];
  for (const [name, value] of project.attributes) if (key.test(name)) found.push([name, listOf(value)]);
  return found;
}

export function valuesLike(project: Project, key: RegExp): string[] {
  let values: string[] = [];
  for (const [name, value] of project.attributes) if (key.test(name)) values = values.concat(value);
  return values;
}

export function objectFolder(project: Project): string {
  return resolve(project.folder, attribute(project, 'object_dir')[0] ?? '.');
}

/** The folders that the project tells tools to write to. */
export function outputFolders(project: Project): string[] {
  const written = valuesLike(project, /^(object|exec|library|library_ali|library_src|prove\.proof)_dir$/);
  return written.map((folder) => resolve(project.folder, folder));
}

export function libraryFolders(project: Project): string[] {
  return valuesLike(project, /^library(_ali)?_dir$/).map((folder) => resolve(project.folder, folder));
}

export function proofFolder(project: Project): string | undefined {
  return attribute(project, 'prove.proof_dir').map((folder) => resolve(project.folder, folder))[0];
}

/** The switches that `package Prove` gives for every file. */
export function generalProofSwitches(project: Project): string[] {
  return [...attribute(project, 'prove.switches'), ...attribute(project, 'prove.proof_switches(ada)')];
}

/** Whether the project has gnatprove prove all that it imports, whatever the command line says. */
export const provesWholeTree = (project: Project): boolean => generalProofSwitches(project).includes('-U');

export function languagesOf(project: Project): string[] {
  const languages = attribute(project, 'languages');
  return languages.length > 0 ? languages.map((language) => language.toLowerCase()) : ['ada'];
}

export function isExternallyBuilt(project: Project): boolean {
  return attribute(project, 'externally_built')[0]?.toLowerCase() === 'true';
}

/** The project, then those that it extends. */
export function lineage(project: Project): Project[] {
  return project.extended ? [project, ...lineage(project.extended)] : [project];
}

/** The projects and all that they import or extend, each once. */
export function projectClosure(roots: readonly Project[]): Project[] {
  const found = new Set(roots);
  for (const { imports, extended } of found)
    for (const other of extended ? [extended, ...imports] : imports) found.add(other);
  return [...found];
}

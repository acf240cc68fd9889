import { resolve } from 'node:path';
import type { InputFile } from '../files/input-file.js';

export type Value = string | string[];

/** A project file, evaluated under one scenario. Names are in lower case. */
export interface Project {
  name: string;
  path: string;
  folder: string;
  file: InputFile;
  /** Imported and aggregated projects. */
  imports: Project[];
  extended?: Project;
  /** Keyed as `source_dirs`, `builder.switches(ada)` or `naming.spec(a.b)`. */
  attributes: Map<string, Value>;
  variables: Map<string, Value>;
  /** The external variables that were read, with the values given to them. */
  externals: Map<string, string | undefined>;
  isAbstract: boolean;
}

const INHERITED = /^(languages|main|library_name)$/;

export function attribute(project: Project, key: string): string[] {
  const value = project.attributes.get(key);
  if (value !== undefined) return [value].flat();
  return project.extended && INHERITED.test(key) ? attribute(project.extended, key) : [];
}

/** Every attribute whose key matches, as pairs of key and values. */
export function attributesLike(project: Project, key: RegExp): [string, string[]][] {
  const found: [string, string[]][] = [];
  for (const [name, value] of project.attributes) if (key.test(name)) found.push([name, [value].flat()]);
  return found;
}

export function valuesLike(project: Project, key: RegExp): string[] {
  return attributesLike(project, key).flatMap(([, values]) => values);
}

export function objectFolder(project: Project): string {
  return resolve(project.folder, attribute(project, 'object_dir')[0] ?? '.');
}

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

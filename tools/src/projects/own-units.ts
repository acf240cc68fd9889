import { basename, resolve } from 'node:path';
import { lineage, valuesLike, type Project } from '../ada/project.js';
import { factsOf } from '../ada/source-facts.js';
import { sparkClaimOf } from '../ada/spark-mode.js';
import type { InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import type { Part } from './project-sources.js';
import type { ProjectTree } from './project-tree.js';

type Sources = Pick<ProjectTree, 'read' | 'sourcesOf'>;

type Parts = Partial<Record<Part, [name: string, file: InputFile]>>;

export interface OwnUnit {
  name: string;
  /** By base name. The body, if there is one, comes last, and is the file by which a tool is told of the unit. */
  files: Map<string, InputFile>;
}

/** The library units that a project compiles, those that it inherits included. A subunit is part of its parent. */
export function ownUnits(tree: Sources, project: Project): OwnUnit[] {
  const units = new Map<string, Parts>();
  const removed = new Set<string>();
  for (const sources of lineage(project).map((member) => tree.sourcesOf(member))) {
    for (const name of new Set(sources.units())) {
      for (const part of ['spec', 'body'] as const) {
        const path = sources.fileOfPart(name, part);
        const file = path === undefined || removed.has(basename(path).toLowerCase()) ? undefined : tree.read(path);
        if (path === undefined || !file || factsOf(file).isSubunit || factsOf(file).isNoBody) continue;
        remember(units, name, (): Parts => ({}))[part] ??= [basename(path), file];
      }
    }
    for (const file of sources.excluded) removed.add(file);
  }
  return [...units]
    .map(([name, { spec, body }]) => ({ name, files: new Map([spec, body].filter((part) => part !== undefined)) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

export const mainFileOf = ({ files }: OwnUnit): string => [...files.keys()].at(-1) ?? '';

/** Whether the project's configuration pragmas turn SPARK_Mode on for every unit that does not say otherwise. */
export function isSparkByDefault(tree: Sources, project: Project): boolean {
  return valuesLike(project, /^(builder\.global|compiler\.local)_configuration_pragmas$/).some((written) => {
    const file = tree.read(resolve(project.folder, written));
    return file !== undefined && sparkClaimOf(file).mode === 'on';
  });
}

/** Whether the unit's text alone shows that gnatprove will find something in it to analyse. */
export function isPlainlySpark({ files }: OwnUnit, byDefault: boolean): boolean {
  const claims = [...files.values()].map(sparkClaimOf);
  const [first] = claims;
  if (!first || claims.some(({ isTemplate }) => isTemplate)) return false;
  return first.isOutermost ? first.mode === 'on' : byDefault;
}

import { basename, resolve } from 'node:path';
import { attribute, attributesLike, patternOf, valuesLike, type Project } from '../../ada/project.js';
import { sourceText, tokenize } from '../../ada/tokens.js';
import type { ProjectTree } from '../../projects/project-tree.js';

/** Of GNAT, and of gnatcov. */
export const DEFAULT_ADA = 2012;

/** By what follows `-gnat` in a switch, or `Ada_` in a pragma. */
const YEARS = new Map([
  ...[1983, 1995, 2005, 2012, 2022].flatMap((year) =>
    [String(year), String(year).slice(2)].map((name) => [name, year] as const),
  ),
  ...['2020', 'X', 'X0'].map((name) => [name, 2022] as const),
]);

function lastYear(words: readonly string[], prefix: string): number | undefined {
  return words.flatMap((word) => (word.startsWith(prefix) ? (YEARS.get(word.slice(prefix.length)) ?? []) : [])).at(-1);
}

function switchesOf(project: Project, file: string): string[] {
  const indexed = attributesLike(project, /^compiler\.switches\(/).map(
    ([key, values]) => [key.slice('compiler.switches('.length, -1), values] as const,
  );
  const at = (fits: (index: string) => boolean): string[] | undefined =>
    indexed.findLast(([index]) => fits(index))?.[1];
  return (
    at((index) => index === file) ??
    at((index) => patternOf(index).test(file)) ??
    at((index) => index === 'ada') ??
    at((index) => index === 'others') ??
    attribute(project, 'compiler.default_switches(ada)')
  );
}

function wordsOfPragmas(tree: Pick<ProjectTree, 'read'>, project: Project, key: string): string[] {
  return attribute(project, key)
    .flatMap((written) => tree.read(resolve(project.folder, written)) ?? [])
    .flatMap(({ bytes }) => tokenize(sourceText(bytes)))
    .flatMap(({ kind, value }) => (kind === 'word' ? value : []));
}

/**
 * The year of the oldest Ada in which `owner` compiles any of these sources, in a build of `root`.
 * gnatcov reads only the pragmas in a source itself.
 */
export function adaVersionOf(
  tree: Pick<ProjectTree, 'read'>,
  root: Project,
  owner: Project,
  sources: readonly string[],
): number {
  const pragmas = [
    ...wordsOfPragmas(tree, root, 'builder.global_configuration_pragmas'),
    ...wordsOfPragmas(tree, owner, 'compiler.local_configuration_pragmas'),
  ];
  const global = valuesLike(root, /^builder\.(global_compilation_|default_)?switches\(ada\)$/);
  const bySwitches = (path: string): number =>
    lastYear([...switchesOf(owner, basename(path).toLowerCase()), ...global], '-gnat') ?? DEFAULT_ADA;
  return lastYear(pragmas, 'ada_') ?? Math.min(...sources.map(bySwitches));
}

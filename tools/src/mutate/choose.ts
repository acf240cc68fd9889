import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { UsageError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import { isFolder } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { gitLines } from '../process/git.js';
import { positionOf, type Mutant, type Source } from './mutant.js';
import { mutantsOf } from './mutators.js';
import { readPatch } from './patches.js';

const PATCH = /\.(patch|diff)$/;
const ADA = /\.ad[abs]$/i;

/** A patch, a folder of patches, a source of a library, or a folder of sources. */
function mutantsAt(path: string, sources: readonly Source[]): Mutant[] {
  if (!existsSync(path)) throw new UsageError(`There is no file or folder ${path}.`);
  const real = realpathSync(path);
  const inside = sources.filter((source) => ADA.test(source.path) && isWithin(real, realpathSync(source.path)));
  if (inside.length > 0) return inside.flatMap(mutantsOf);
  const files = isFolder(path) ? filesUnder(path).map((file) => join(path, file)) : [path];
  const patches = files.filter((file) => PATCH.test(file));
  if (patches.length > 0) return patches.map((file) => readPatch(file, sources));
  throw new UsageError(`${path} is no .patch or .diff file, no Ada source of a library, and no folder of either.`);
}

/** The first and last line of each part of a source that differs from the revision. */
async function changedLines({ path }: Source, revision: string): Promise<[first: number, last: number][]> {
  const real = realpathSync(path);
  const git = (...args: string[]): Promise<string[]> =>
    gitLines(dirname(real), '--literal-pathspecs', ...args, '--', real);
  if ((await git('ls-files')).length === 0) return [[1, Infinity]];
  const lines = await git('diff', '-U0', '--no-color', '--no-ext-diff', '--merge-base', '--end-of-options', revision);
  return lines.flatMap((line) => {
    const [, first, count = '1'] = /^@@ \S+ \+(\d+)(?:,(\d+))? @@/.exec(line) ?? [];
    // Where lines were only deleted, the two around the gap count.
    return first === undefined ? [] : [[Number(first), Number(first) + (count === '0' ? 1 : Number(count) - 1)]];
  });
}

async function changedSince(revision: string, mutants: readonly Mutant[]): Promise<Mutant[]> {
  const changes = new Map<Source, [number, number][]>();
  for (const source of new Set(mutants.flatMap(({ edits }) => edits.map((edit) => edit.source))))
    changes.set(source, await changedLines(source, revision));
  return mutants.filter(({ edits }) =>
    edits.some(({ source, start, end }) =>
      changes
        .get(source)
        ?.some(([first, last]) => positionOf(source, start).line <= last && positionOf(source, end).line >= first),
    ),
  );
}

/** With no path, the mutants of every Ada source. With a revision, only those on lines that have changed since. */
export async function chooseMutants(
  paths: readonly string[],
  revision: string | undefined,
  sources: readonly Source[],
): Promise<Mutant[]> {
  const mutants =
    paths.length > 0
      ? [...new Set(paths)].flatMap((path) => mutantsAt(path, sources))
      : sources.filter(({ path }) => ADA.test(path)).flatMap(mutantsOf);
  return revision === undefined ? mutants : changedSince(revision, mutants);
}

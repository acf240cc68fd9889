import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { UsageError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import { isFolder } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { changedSince } from './changed-lines.js';
import { isAda, type Mutant, type Source } from './mutant.js';
import { mutantsOf } from './mutators.js';
import { readPatch } from './patches.js';

const PATCH = /\.(patch|diff)$/;

/** The sources of a library at or under a path, or else the patches. */
function targetsAt(path: string, sources: readonly Source[]): (Source | string)[] {
  if (!existsSync(path)) throw new UsageError(`There is no file or folder ${path}.`);
  const real = realpathSync(path);
  const inside = sources.filter((source) => isAda(source) && isWithin(real, realpathSync(source.path)));
  if (inside.length > 0) return inside;
  const files = isFolder(path) ? filesUnder(path).map((file) => join(path, file)) : [path];
  const patches = files.filter((file) => PATCH.test(file));
  if (patches.length > 0) return patches.map((file) => relative('.', file));
  throw new UsageError(`${path} is no .patch or .diff file, no Ada source of a library, and no folder of either.`);
}

/** With no path, the mutants of every Ada source. With a revision, only those on lines that have changed since. */
export async function chooseMutants(
  paths: readonly string[],
  revision: string | undefined,
  sources: readonly Source[],
): Promise<Mutant[]> {
  const targets = paths.length > 0 ? paths.flatMap((path) => targetsAt(path, sources)) : sources.filter(isAda);
  const mutants = [...new Set(targets)].flatMap((target) =>
    typeof target === 'string' ? readPatch(target, sources) : mutantsOf(target),
  );
  return revision === undefined ? mutants : changedSince(revision, mutants);
}

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digestOf, digestOfJson } from './digest.js';
import { packageRoot } from './paths.js';
import { filesUnder } from './walk.js';

const FOLDERS = ['dist/bundle', 'libs/keeper', 'libs/probes', 'libs/tasks'].map((folder) => join(packageRoot, folder));

let loaded: string | undefined;

/** The code that runs, and the versions of the packages that it uses. An upgrade does not change what is loaded. */
export function codeDigest(): string {
  if (loaded !== undefined) return loaded;
  const files = FOLDERS.flatMap((folder) => filesUnder(folder).map((path) => join(folder, path)));
  const paths = [join(packageRoot, 'package.json'), ...files];
  return (loaded = digestOfJson(paths.map((path) => digestOf(readFileSync(path)))));
}

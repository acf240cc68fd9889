import { join } from 'node:path';
import { TestError } from '../../errors.js';
import { digestOfJson } from '../../files/digest.js';
import { readInput } from '../../files/input-file.js';
import { packageRoot } from '../../files/paths.js';
import { namesIn, readIfPresent } from '../../files/read.js';
import { writeFile } from '../../files/write.js';
import type { ClientFiles } from '../../library/client-files.js';
import type { TestRun } from '../../steps/test-run.js';

const FOLDER = join(packageRoot, 'libs/expect');

const sourceNames = (): string[] => namesIn(FOLDER).filter((name) => /\.ad[sb]$/.test(name));

/** Puts the sources of the Ada package Expect beside the test's own, where any project of the test finds them. */
export function addExpectPackage({ files }: ClientFiles): void {
  const names = sourceNames();
  if (names.length === 0) throw new TestError(`${FOLDER} is missing. Install nx-ada again.`);
  for (const name of names) {
    if (files.has(name)) throw new TestError(`${name} has the name of a file of the package Expect. Rename it.`);
    files.set(name, readInput(join(FOLDER, name)));
  }
}

/**
 * Every generated project compiles Expect alike, so one build's objects serve the next. Puts them in `folder` if
 * they are known. Returns the step that keeps them after a build that succeeded.
 */
export function lendExpectObjects({ setting: { client, store, toolchainKey } }: TestRun, folder: string): () => void {
  const names = sourceNames();
  const key = digestOfJson(['Expect', toolchainKey, names.map((name) => client.files.get(name)?.digest)]);
  const known = store.get('objects', key) as (readonly [string, Uint8Array])[] | undefined;
  for (const [name, bytes] of known ?? []) writeFile(join(folder, name), bytes);
  return () => {
    if (known) return;
    const products = names.flatMap((name) =>
      name.endsWith('.ads') ? [name.replace(/ads$/, 'ali'), name.replace(/ads$/, 'o')] : [],
    );
    const objects = products.map((name) => [name, readIfPresent(join(folder, name))] as const);
    if (objects.every(([, bytes]) => bytes)) store.put('objects', key, objects);
  };
}

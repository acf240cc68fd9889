import { join } from 'node:path';
import { TestError } from '../../errors.js';
import { readInput, type InputFile } from '../../files/input-file.js';
import { packageRoot } from '../../files/paths.js';
import { namesIn } from '../../files/read.js';
import type { ClientFiles } from '../../library/client-files.js';

const FOLDER = join(packageRoot, 'libs/expect');

/** Puts the sources of the Ada package Expect beside the test's own, where any project of the test finds them. */
export function addExpectPackage({ files }: ClientFiles): void {
  const sources = namesIn(FOLDER)
    .filter((name) => /\.ad[sb]$/.test(name))
    .map((name): [string, InputFile] => [name, readInput(join(FOLDER, name))]);
  if (sources.length === 0) throw new TestError(`${FOLDER} is missing. Install nx-ada again.`);
  for (const [name, source] of sources) {
    if (files.has(name)) throw new TestError(`${name} has the name of a file of the package Expect. Rename it.`);
    files.set(name, source);
  }
}

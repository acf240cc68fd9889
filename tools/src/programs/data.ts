import { basename, resolve } from 'node:path';
import { TestError } from '../errors.js';
import { readInput } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import { statIfPresent } from '../files/read.js';
import type { ClientFiles } from '../projects/client-files.js';
import { locateKey, type TestYaml } from '../suite/test-yaml.js';

/** Adds each file or folder to the working directory, under its own name. */
export function addData(client: ClientFiles, paths: readonly string[], yaml: TestYaml): void {
  for (const [index, written] of paths.entries()) {
    const refuse = (problem: string): TestError =>
      new TestError(`${locateKey(yaml, ['data', index])}: data: ${problem}`);
    const path = resolve(client.home, written);
    const name = basename(path);
    const stats = statIfPresent(path);
    if (!stats?.isFile() && !stats?.isDirectory())
      throw refuse(`there is no file or folder ${written}. The path is relative to the test's directory.`);
    if (isWithin(path, client.home)) throw refuse(`${written} holds the test itself. Name the files that it reads.`);
    if (client.has(name)) throw refuse(`the test already has a ${name}. Rename one of the two.`);
    if (stats.isDirectory()) client.addFolder(path, name);
    else client.files.set(name, readInput(path));
  }
}

import { join } from 'node:path';
import { readInput } from '../../files/input-file.js';
import { packageRoot } from '../../files/paths.js';
import { namesIn } from '../../files/read.js';
import type { ClientFiles } from '../../library/client-files.js';

/** Adds package Arbitrary to the test's sources, beside the harness's own. */
export function addArbitrary(client: ClientFiles): void {
  const shipped = join(packageRoot, 'libs', 'arbitrary');
  for (const name of namesIn(shipped)) client.files.set(join('nx_harness', name), readInput(join(shipped, name)));
}

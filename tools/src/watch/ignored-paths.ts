import { realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isWithin } from '../files/paths.js';
import type { Run } from '../run/run.js';
import { reportsFolder } from '../suite/run-options.js';

const NO_FILES = ['/proc', '/sys', '/dev'];

/** Tells the paths that a run writes to itself. To watch them would have each run start the next. */
export function ignoredPathsOf({ workspace, options, planner }: Run): (path: string) => boolean {
  const { root, testsRoot, stateFolder } = workspace;
  const temps = [tmpdir(), planner.tools.env.TMPDIR ?? tmpdir()].flatMap((temp) => [temp, realpathSync(temp)]);
  const folders = [...NO_FILES, stateFolder, options.storeFolder ?? [], reportsFolder(root, options)].flat();
  const prefixes = [...folders.map((folder) => join(folder, '/')), ...temps.map((temp) => join(temp, 'nx-ada-'))];
  // The workspace may itself lie in one of them.
  const own = [...new Set(prefixes)].flatMap((prefix) => ({ prefix, holdsTests: `${testsRoot}/`.startsWith(prefix) }));
  return (path) =>
    own.some(({ prefix, holdsTests }) => `${path}/`.startsWith(prefix) && !(holdsTests && isWithin(root, path)));
}

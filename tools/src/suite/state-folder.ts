import { accessSync, constants, existsSync, lstatSync, mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { UsageError } from '../errors.js';
import { digestOf } from '../files/digest.js';
import { remember } from '../files/memo.js';
import { writeFile } from '../files/write.js';

/** Keys, results and history, relative to the workspace. Git ignores it. */
export const STATE_FOLDER = '.nx/ada';

/** A path in the system's temporary folder that is this user's and this workspace's. Only its parent is made. */
export function privatePathFor(workspaceRoot: string, systemTemp: string): string {
  const user = process.getuid?.() ?? 0;
  const folder = join(realpathSync(systemTemp), `nx-ada-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== user) {
    throw new UsageError(`${folder} belongs to someone else. Set TMPDIR to a folder of your own.`);
  }
  return join(folder, digestOf(workspaceRoot).slice(0, 8));
}

function canWrite(path: string): boolean {
  if (!existsSync(path)) return canWrite(dirname(path));
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

const folders = new Map<string, string>();

/** A read-only checkout keeps its state in the system's temporary folder. */
export function stateFolderOf(root: string): string {
  return remember(folders, root, () =>
    canWrite(join(root, STATE_FOLDER)) ? join(root, STATE_FOLDER) : `${privatePathFor(root, tmpdir())}-state`,
  );
}

export function isReadOnly(root: string): boolean {
  return stateFolderOf(root) !== join(root, STATE_FOLDER);
}

export function keepStateOutOfGit(stateFolder: string): void {
  const file = join(stateFolder, '.gitignore');
  if (!existsSync(file)) writeFile(file, '*\n');
}

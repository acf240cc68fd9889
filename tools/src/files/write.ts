import { randomUUID } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
  type WriteFileOptions,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { hasCode, UsageError } from '../errors.js';
import { namesIn, statIfPresent } from './read.js';

export const jsonText = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

/** Writes a file, making its folder if needed. */
export function writeFile(path: string, content: string | Uint8Array, options?: WriteFileOptions): void {
  try {
    writeFileSync(path, content, options);
  } catch (error) {
    if (!hasCode(error, 'ENOENT')) throw error;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content, options);
  }
}

/** A reader, or an interruption, sees the old content or the new, never a part. */
export function writeAtomically(path: string, content: string | Uint8Array, options?: WriteFileOptions): void {
  const draft = join(dirname(path), `.nx-ada-${randomUUID()}`);
  try {
    writeFile(draft, content, options);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Replaces a user's file atomically, keeping its mode and any link that leads to it. */
export function replaceUserFile(path: string, content: string | Uint8Array): void {
  const old = statIfPresent(path);
  writeAtomically(old ? realpathSync(path) : path, content, { mode: old?.mode, flush: true });
}

export function remove(path: string): void {
  // Most paths are absent, which rmSync finds out by the slow way of an exception.
  if (lstatSync(path, { throwIfNoEntry: false })) rmSync(path, { recursive: true, force: true });
}

const MARKER = '.nx-ada';

/** Makes an output folder ours, and leaves what is in it. Refuses one that holds files and that we did not make. */
export function claimFolder(folder: string): void {
  if (namesIn(folder).length > 0 && !existsSync(join(folder, MARKER))) {
    throw new UsageError(
      `${folder} holds files that nx-ada did not make, so it is not erased. Remove it or name another.`,
    );
  }
  writeFile(join(folder, MARKER), 'nx-ada made this folder, and erases its content on the next run.\n');
}

/** Empties or makes an output folder of ours. */
export function resetOwnFolder(folder: string): void {
  claimFolder(folder);
  for (const name of namesIn(folder)) if (name !== MARKER) remove(join(folder, name));
}

/** Empties a folder if it is one of ours, and leaves any other alone. */
export function clearIfOwnFolder(folder: string): void {
  if (existsSync(join(folder, MARKER))) resetOwnFolder(folder);
}

import { existsSync, realpathSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFolder } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { remove, writeFile } from '../files/write.js';
import { exchangeFolders } from '../process/exchange.js';

export const SESSIONS_FOLDER = 'proof/sessions';
export const SESSION_FILE = 'why3session.xml';
export const UPDATE = 'Make the sessions again with update-session-test.';

/** The session files of a test or working directory, relative to its sessions folder. */
export function sessionsIn(folder: string): string[] {
  return filesUnder(join(folder, SESSIONS_FOLDER)).filter((path) => basename(path) === SESSION_FILE);
}

export function isWorthRecording(path: string): boolean {
  return !/^why3shapes|\.bak$/.test(basename(path));
}

function placesFor(testFolder: string): { current: string; incoming: string; outgoing: string } {
  const written = join(testFolder, SESSIONS_FOLDER);
  const current = isFolder(written) ? realpathSync(written) : written;
  const beside = (suffix: string): string => join(dirname(current), `.${basename(current)}.nx-ada-${suffix}`);
  return { current, incoming: beside('new'), outgoing: beside('old') };
}

/**
 * Replaces a test's recorded sessions. The new ones are complete on disk before the old ones move, and
 * the two folders are swapped in one step, so an interruption leaves the old ones or the new ones.
 */
export async function replaceSessions(testFolder: string, files: ReadonlyMap<string, Uint8Array>): Promise<void> {
  const { current, incoming, outgoing } = placesFor(testFolder);
  for (const leftover of [incoming, outgoing]) remove(leftover);
  try {
    for (const [path, bytes] of files) writeFile(join(incoming, path), bytes, { flush: true });
    if (!existsSync(current)) renameSync(incoming, current);
    else if (!(await exchangeFolders(incoming, current))) {
      renameSync(current, outgoing);
      renameSync(incoming, current);
    }
  } finally {
    finishInterruptedUpdate(testFolder);
  }
}

/** Where folders cannot be exchanged, a kill can fall between two renames. This puts the old sessions back. */
export function finishInterruptedUpdate(testFolder: string): void {
  const { current, incoming, outgoing } = placesFor(testFolder);
  if (existsSync(outgoing) && !existsSync(current)) renameSync(outgoing, current);
  for (const leftover of [incoming, outgoing]) remove(leftover);
}

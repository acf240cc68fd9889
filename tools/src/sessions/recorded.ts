import { cpSync, existsSync, realpathSync, renameSync, rmdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isFolder, namesIn } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { remove, writeAtomically } from '../files/write.js';
import { exchangeFolders } from '../process/exchange.js';

export const SESSIONS_FOLDER = 'proof/sessions';
export const SESSION_FILE = 'why3session.xml';
export const UPDATE = 'Make the sessions again with update-session-test.';

/** The session files under a folder, relative to it. */
export function sessionsIn(folder: string): string[] {
  return filesUnder(folder).filter((path) => basename(path) === SESSION_FILE);
}

/** Whether Why3 writes this file beside a session, for that session alone. */
export function isSideFile(path: string): boolean {
  return /^why3(shapes(\.gz)?(\.bak)?|session\.xml\.bak)$/.test(basename(path));
}

function placesFor(folder: string): { current: string; incoming: string; outgoing: string } {
  const current = isFolder(folder) ? realpathSync(folder) : folder;
  const beside = (suffix: string): string => join(dirname(current), `.${basename(current)}.nx-ada-${suffix}`);
  return { current, incoming: beside('new'), outgoing: beside('old') };
}

function removeSession(path: string): void {
  const folder = dirname(path);
  for (const name of namesIn(folder)) if (name === SESSION_FILE || isSideFile(name)) remove(join(folder, name));
  if (namesIn(folder).length === 0) rmdirSync(folder);
}

/**
 * Puts new sessions into a folder, whose other files stay. The new folder is complete on disk before the old one moves,
 * and the two are swapped in one step, so an interruption leaves the old sessions or the new ones.
 */
export async function replaceSessions(
  folder: string,
  sessions: ReadonlyMap<string, Uint8Array>,
  { dropOthers, spared = [] }: { dropOthers: boolean; spared?: readonly string[] },
): Promise<void> {
  finishInterruptedUpdate(folder);
  const { current, incoming, outgoing } = placesFor(folder);
  try {
    if (existsSync(current))
      cpSync(current, incoming, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    for (const path of sessionsIn(incoming)) {
      const session = join(incoming, path);
      // What lies behind a link is not part of the copy, and may be another proof's.
      const isLinked = realpathSync(dirname(session)) !== dirname(join(realpathSync(incoming), path));
      if (!isLinked && (sessions.has(path) || (dropOthers && !spared.includes(path)))) removeSession(session);
    }
    for (const [path, bytes] of sessions) writeAtomically(join(incoming, path), bytes, { flush: true });
    if (!existsSync(current)) renameSync(incoming, current);
    else if (!(await exchangeFolders(incoming, current))) {
      renameSync(current, outgoing);
      renameSync(incoming, current);
    }
  } finally {
    finishInterruptedUpdate(folder);
  }
}

/** Where folders cannot be exchanged, a kill can fall between two renames. This puts the old sessions back. */
export function finishInterruptedUpdate(folder: string): void {
  const { current, incoming, outgoing } = placesFor(folder);
  if (existsSync(outgoing) && !existsSync(current)) renameSync(outgoing, current);
  for (const leftover of [incoming, outgoing]) remove(leftover);
}

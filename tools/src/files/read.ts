import { readdirSync, readFileSync, statSync, type Dirent, type Stats } from 'node:fs';
import { join } from 'node:path';
import { hasCode, TestError } from '../errors.js';
import { announceLook } from './looks.js';

const ABSENT = ['ENOENT', 'ENOTDIR', 'ELOOP'];
const utf8 = new TextDecoder('utf-8', { fatal: true });

function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, ...ABSENT)) return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): Buffer | undefined {
  return statIfPresent(path) && unlessAbsent(() => readFileSync(path));
}

/** Follows links. A link that leads nowhere counts as absent. */
export function statIfPresent(path: string): Stats | undefined {
  announceLook(path);
  return unlessAbsent(() => statSync(path, { throwIfNoEntry: false }));
}

export function isFolder(path: string): boolean {
  return statIfPresent(path)?.isDirectory() ?? false;
}

export function entriesOf(folder: string): Dirent[] {
  announceLook(folder, true);
  return unlessAbsent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

export function namesIn(folder: string): string[] {
  return entriesOf(folder).map((entry) => entry.name);
}

export interface Listing {
  files: string[];
  folders: string[];
  /** Those of the files and folders that are links. */
  links: string[];
  /** Links that lead nowhere. */
  broken: string[];
}

const VERSION_CONTROL = new Set(['.git', '.svn', 'CVS']);

/** The sorted entries of a folder, with each link counted as what it leads to. */
export function listFolder(folder: string): Listing {
  const listing: Listing = { files: [], folders: [], links: [], broken: [] };
  for (const entry of entriesOf(folder)) {
    if (VERSION_CONTROL.has(entry.name)) continue;
    const kind = entry.isSymbolicLink() ? statIfPresent(join(folder, entry.name)) : entry;
    if (kind && kind !== entry) listing.links.push(entry.name);
    if (!kind) listing.broken.push(entry.name);
    else if (kind.isDirectory()) listing.folders.push(entry.name);
    else if (kind.isFile()) listing.files.push(entry.name);
  }
  for (const names of [listing.files, listing.folders, listing.broken]) names.sort();
  return listing;
}

/** Decodes a file that a person wrote. `what` names it in the error. */
export function decodeText(bytes: Uint8Array, what: string): string {
  try {
    if (!bytes.includes(0)) return utf8.decode(bytes);
  } catch {
    // Reported below.
  }
  throw new TestError(`${what} is not UTF-8 text. Save it as UTF-8.`);
}

/** Reads state of our own that can be made again, so a damaged file counts as absent. */
export function readJsonIfSound(path: string): unknown {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

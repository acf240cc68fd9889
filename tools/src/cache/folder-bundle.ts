import { readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { filesUnder } from '../files/walk.js';
import { writeFile } from '../files/write.js';

/** A folder's files, in a form that the store can keep. */
export type Bundle = { path: string; bytes: Uint8Array; modifiedMs: number }[];

export function bundleFolder(folder: string): Bundle {
  return filesUnder(folder).map((path) => ({
    path,
    bytes: readFileSync(join(folder, path)),
    modifiedMs: statSync(join(folder, path)).mtimeMs,
  }));
}

export function unbundle(bundle: Bundle, folder: string): void {
  for (const { path, bytes, modifiedMs } of bundle) {
    writeFile(join(folder, path), bytes);
    utimesSync(join(folder, path), modifiedMs / 1000, modifiedMs / 1000);
  }
}

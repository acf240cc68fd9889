import { readFileSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { filesUnder } from '../files/walk.js';
import { writeFile } from '../files/write.js';

/** A folder's files, newest first, in a form that the store can keep. */
export type Bundle = { path: string; bytes: Uint8Array; modifiedMs: number }[];

/** Leaves out the oldest files beyond `maxBytes`. */
export function bundleFolder(folder: string, maxBytes = Infinity): Bundle {
  let total = 0;
  return filesUnder(folder)
    .map((path) => ({ path, stats: statSync(join(folder, path)) }))
    .sort((a, b) => b.stats.mtimeMs - a.stats.mtimeMs)
    .filter(({ stats }) => (total += stats.size) <= maxBytes)
    .map(({ path, stats }) => ({ path, bytes: readFileSync(join(folder, path)), modifiedMs: stats.mtimeMs }));
}

export function unbundle(bundle: Bundle, folder: string): void {
  for (const { path, bytes, modifiedMs } of bundle) {
    writeFile(join(folder, path), bytes);
    utimesSync(join(folder, path), modifiedMs / 1000, modifiedMs / 1000);
  }
}

import { appendFileSync, existsSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { digestOf } from '../files/digest.js';
import { namesIn, readIfPresent, statIfPresent } from '../files/read.js';
import { remove, writeAtomically } from '../files/write.js';

export type Shelf = 'results' | 'objects' | 'answers' | 'phases';
const SHELVES: Shelf[] = ['results', 'objects', 'answers', 'phases'];
const DIGEST_LENGTH = digestOf('').length;
const DEFAULT_LIMIT_MIB = 2048;

/**
 * Work kept across tests and runs, as one plain folder that can be copied between machines. Entries are written
 * by renaming and carry a checksum, so concurrent runs are safe and a damaged entry is a miss. The store is only
 * ever a shortcut: when it cannot be read or written, the work is simply done.
 */
export class Store {
  /** With no folder, nothing is read or kept. */
  constructor(
    readonly folder: string | undefined,
    private readonly limitBytes: number = DEFAULT_LIMIT_MIB * 2 ** 20,
  ) {}

  has(shelf: Shelf, key: string): boolean {
    return this.folder !== undefined && existsSync(join(this.folder, shelf, key));
  }

  get(shelf: Shelf, key: string): unknown {
    if (!this.folder) return undefined;
    try {
      const path = join(this.folder, shelf, key);
      const entry = readIfPresent(path);
      const content = entry?.subarray(DIGEST_LENGTH);
      if (!content || entry?.toString('latin1', 0, DIGEST_LENGTH) !== checksum(key, content)) return undefined;
      const value: unknown = deserialize(content);
      markUsed(path);
      return value;
    } catch {
      return undefined;
    }
  }

  put(shelf: Shelf, key: string, value: unknown): void {
    if (!this.folder) return;
    try {
      const content = serialize(value);
      writeAtomically(join(this.folder, shelf, key), Buffer.concat([Buffer.from(checksum(key, content)), content]));
      appendFileSync(join(this.folder, 'written'), `${content.length}\n`);
    } catch {
      // A full or read-only disk costs only the shortcut.
    }
  }

  /** Drops the entries used least recently. Listing the store is slow, so it waits until enough was written. */
  trim(): void {
    const { folder } = this;
    if (!folder) return;
    const sizes = readIfPresent(join(folder, 'written'))?.toString().split('\n') ?? [];
    const slack = this.limitBytes / 10;
    if (sizes.reduce((sum, size) => sum + Number(size), 0) < slack) return;
    remove(join(folder, 'written'));
    const entries = SHELVES.flatMap((shelf) => namesIn(join(folder, shelf)).map((key) => join(folder, shelf, key)))
      .map((path) => ({ path, stats: statIfPresent(path) }))
      .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0));
    let kept = 0;
    for (const { path, stats } of entries) {
      kept += stats?.size ?? 0;
      if (kept > this.limitBytes - slack) remove(path);
    }
  }
}

function checksum(key: string, content: Buffer): string {
  return digestOf(key + digestOf(content));
}

function markUsed(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A read-only store still serves its entries.
  }
}

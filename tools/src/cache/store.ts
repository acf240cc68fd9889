import { appendFileSync, existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { digestOf } from '../files/digest.js';
import { namesIn, readIfPresent, statIfPresent } from '../files/read.js';
import { remove, writeAtomically } from '../files/write.js';
import type { CacheServer } from './server.js';

export type Shelf = 'results' | 'objects' | 'answers' | 'phases' | 'reads';
const SHELVES: Shelf[] = ['results', 'objects', 'answers', 'phases', 'reads'];
const DIGEST_LENGTH = digestOf('').length;
const DEFAULT_LIMIT_MIB = 2048;
/** An entry that was used this recently is not marked again. */
const USE_RESOLUTION_MS = 600_000;

/**
 * Work kept across tests and runs, as one plain folder that can be copied between machines. Entries are written
 * by renaming and carry a checksum, so concurrent runs are safe and a damaged entry is a miss. The store is only
 * ever a shortcut: when it cannot be read or written, the work is simply done.
 */
export class Store {
  private readonly limitBytes: number;
  private readonly asked = new Set<string>();

  /** With no folder, nothing is read or kept. What is put also goes to the `server`, and `fetch` brings it back. */
  constructor(
    readonly folder: string | undefined,
    limitMib = DEFAULT_LIMIT_MIB,
    private readonly server?: CacheServer,
  ) {
    this.limitBytes = limitMib * 2 ** 20;
  }

  has(shelf: Shelf, key: string): boolean {
    return this.folder !== undefined && existsSync(join(this.folder, shelf, key));
  }

  get(shelf: Shelf, key: string): unknown {
    if (!this.folder) return undefined;
    try {
      const path = `${this.folder}/${shelf}/${key}`;
      const stats = statIfPresent(path);
      const content = stats && contentOf(key, readFileSync(path));
      if (!content) return undefined;
      const value: unknown = deserialize(content);
      if (Date.now() - stats.mtimeMs > USE_RESOLUTION_MS) markUsed(path);
      return value;
    } catch {
      return undefined;
    }
  }

  put(shelf: Shelf, key: string, value: unknown): void {
    if (!this.folder) return;
    const content = serialize(value);
    const entry = Buffer.concat([Buffer.from(checksum(key, content)), content]);
    this.write(shelf, key, entry);
    this.server?.put(idOnServer(shelf, key), entry);
  }

  /** Brings those of these entries that the folder lacks from the server, so that `get` finds them. */
  async fetch(shelf: Shelf, keys: readonly string[]): Promise<void> {
    const { folder, server } = this;
    if (!folder || !server) return;
    const fetchOne = async (key: string): Promise<void> => {
      const id = idOnServer(shelf, key);
      if (this.asked.has(id)) return;
      const entry = await server.get(id);
      this.asked.add(id);
      if (entry && contentOf(key, entry)) this.write(shelf, key, entry);
    };
    await Promise.all(keys.filter((key) => !this.has(shelf, key)).map(fetchOne));
  }

  /** Waits for the server, and keeps the folder within its limit. Returns what went wrong with the server, if anything. */
  async close(): Promise<string | undefined> {
    await this.server?.flush();
    this.trim();
    return this.server?.trouble;
  }

  private write(shelf: Shelf, key: string, entry: Buffer): void {
    if (!this.folder) return;
    try {
      writeAtomically(join(this.folder, shelf, key), entry);
      appendFileSync(join(this.folder, 'written'), `${entry.length - DIGEST_LENGTH}\n`);
    } catch {
      // A full or read-only disk costs only the shortcut.
    }
  }

  /** Drops the entries used least recently. Listing the store is slow, so it waits until enough was written, unless `isDue`. */
  trim(isDue = false): void {
    const { folder } = this;
    if (!folder) return;
    const sizes = readIfPresent(join(folder, 'written'))?.toString().split('\n') ?? [];
    const slack = this.limitBytes / 10;
    if (!isDue && sizes.reduce((sum, size) => sum + Number(size), 0) < slack) return;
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

const idOnServer = (shelf: Shelf, key: string): string => digestOf(`nx-ada ${shelf} ${key}`);

/** Undefined for an entry that is damaged, or another key's. */
function contentOf(key: string, entry: Buffer | undefined): Buffer | undefined {
  const content = entry?.subarray(DIGEST_LENGTH);
  return content && entry?.toString('latin1', 0, DIGEST_LENGTH) === checksum(key, content) ? content : undefined;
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

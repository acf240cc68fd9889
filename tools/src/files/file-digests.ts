import { createHash } from 'node:crypto';
import { closeSync, openSync, readSync, type Stats } from 'node:fs';
import { changeStampOf, isSettled } from './input-file.js';
import { LastingMemo } from './memo.js';
import { readJsonIfSound } from './read.js';
import { writeAtomically } from './write.js';

/** A smaller file is as soon read as looked up. */
const LEAST_SAVED_BYTES = 2 ** 15;
const chunk = Buffer.allocUnsafeSlow(2 ** 20);

/** What this process has hashed itself, by stamp. `watch` asks again after each save. */
const hashed = new LastingMemo<string, string>();

type Saved = Record<string, [stamp: string, digest: string]>;

function hashFile(path: string): string {
  const hash = createHash('sha256');
  const descriptor = openSync(path, 'r');
  try {
    for (let length; (length = readSync(descriptor, chunk)) > 0;) hash.update(chunk.subarray(0, length));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex').slice(0, 32);
}

/** The digests of files of any size, such as tools and shared libraries. Each is read again only once it has changed. */
export class FileDigests {
  private readonly saved: Saved;
  private readonly byStamp: Map<string, string>;
  private hasNews = false;

  /** They last from run to run in `file`, whose content is not trusted with `relearn`. */
  constructor(
    private readonly file?: string,
    relearn = false,
  ) {
    this.saved = { ...(file === undefined || relearn ? {} : (readJsonIfSound(file) as Saved | undefined)) };
    this.byStamp = new Map(Object.values(this.saved));
  }

  of(path: string, stats: Stats): string {
    const stamp = changeStampOf(stats);
    const known = this.byStamp.get(stamp);
    if (known !== undefined) return known;
    const mayKeep = isSettled(stats);
    const digest = hashed.get(stamp) ?? hashFile(path);
    if (mayKeep) for (const known of [this.byStamp, hashed]) known.set(stamp, digest);
    if (mayKeep && stats.size >= LEAST_SAVED_BYTES) {
      this.saved[path] = [stamp, digest];
      this.hasNews = true;
    }
    return digest;
  }

  save(): void {
    if (this.hasNews && this.file !== undefined) writeAtomically(this.file, JSON.stringify(this.saved));
    this.hasNews = false;
  }
}

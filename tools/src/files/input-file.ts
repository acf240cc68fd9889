import { readFileSync, statSync, type Stats } from 'node:fs';
import { TestError } from '../errors.js';
import { digestOf } from './digest.js';
import { announceLook } from './looks.js';
import { readIfPresent, statIfPresent } from './read.js';

const MAX_INPUT_MIB = 256;
const MAX_KEPT_MIB = 16;
/** That of FAT, the coarsest. */
const CLOCK_TICK_MS = 2000;

/** A file as it was hashed. Staging writes these very bytes, so a result always belongs to its key. */
export interface InputFile {
  readonly bytes: Buffer;
  readonly digest: string;
  readonly executable: boolean;
  /** Where it was read from. Generated files have no origin. */
  readonly origin?: { path: string; stamp: string; digest: string };
}

/** Changes whenever the file does: unlike the modification time, the change time cannot be set back. */
export function changeStampOf(stats: Stats): string {
  return `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

/** A second change within one tick of the file system's clock would leave the stamp as it is. */
export function isSettled(stats: Stats): boolean {
  return Date.now() - stats.ctimeMs > CLOCK_TICK_MS;
}

// A run reads each test's files several times: for Nx's graph, for the key, and to stage them.
const kept = new Map<string, InputFile>();
let keptBytes = 0;

function keep(path: string, file: InputFile): void {
  keptBytes += file.bytes.length - (kept.get(path)?.bytes.length ?? 0);
  kept.set(path, file);
}

export function readInput(path: string): InputFile {
  announceLook(path);
  const stats = statSync(path);
  const stamp = changeStampOf(stats);
  const known = kept.get(path);
  if (known?.origin?.stamp === stamp) return known;
  if (stats.size > MAX_INPUT_MIB * 2 ** 20) {
    throw new TestError(`${path} is larger than the limit of ${MAX_INPUT_MIB} MiB for an input. Move it elsewhere.`);
  }
  const mayKeep = isSettled(stats) && keptBytes + stats.size < MAX_KEPT_MIB * 2 ** 20;
  const bytes = readFileSync(path);
  const digest = digestOf(bytes);
  const file = { bytes, digest, executable: (stats.mode & 0o100) !== 0, origin: { path, stamp, digest } };
  if (mayKeep) keep(path, file);
  return file;
}

/** A generated file, or `from` with other content. */
export function inputOf(content: string | Buffer, from?: InputFile): InputFile {
  const bytes = Buffer.from(content);
  return { executable: false, ...from, bytes, digest: digestOf(bytes) };
}

export function hasChanged({ origin }: InputFile): boolean {
  if (!origin) return false;
  const stats = statIfPresent(origin.path);
  if (stats && changeStampOf(stats) === origin.stamp) return false;
  const bytes = readIfPresent(origin.path);
  return !bytes || digestOf(bytes) !== origin.digest;
}

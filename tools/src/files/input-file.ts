import { readFileSync, statSync, type Stats } from 'node:fs';
import { TestError } from '../errors.js';
import { digestOf } from './digest.js';
import { readIfPresent, statIfPresent } from './read.js';

const MAX_INPUT_MIB = 256;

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

export function readInput(path: string): InputFile {
  const stats = statSync(path);
  if (stats.size > MAX_INPUT_MIB * 2 ** 20) {
    throw new TestError(`${path} is larger than the limit of ${MAX_INPUT_MIB} MiB for an input. Move it elsewhere.`);
  }
  const bytes = readFileSync(path);
  const digest = digestOf(bytes);
  return {
    bytes,
    digest,
    executable: (stats.mode & 0o100) !== 0,
    origin: { path, stamp: changeStampOf(stats), digest },
  };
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

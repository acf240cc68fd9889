import { dirname, join, resolve } from 'node:path';
import { parse, TomlError, type TomlTable } from 'smol-toml';
import { TestError } from '../errors.js';
import { readInput, type InputFile } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import { decodeText, statIfPresent } from '../files/read.js';

export const MANIFEST = 'alire.toml';
export const LOCK_FILE = 'alire/alire.lock';
/** Alire 1.0 kept the lock file beside the manifest. */
export const LOCK_FILES = [LOCK_FILE, 'alire.lock'];

/** A folder with an Alire manifest. */
export interface Crate {
  folder: string;
  name: string;
  manifest: InputFile;
  fields: TomlTable;
  /** The folders that it pins by path. */
  pinned: string[];
  /** Where Alire generates its configuration. */
  configFolder: string;
}

/** Every table in a value, at any depth: a manifest may put nearly any section under a `case(...)`. */
export function tablesIn(value: unknown): TomlTable[] {
  if (typeof value !== 'object' || value === null) return [];
  const inner = Object.values(value).flatMap(tablesIn);
  return Array.isArray(value) ? inner : [value as TomlTable, ...inner];
}

/** The text that the tables of a section give for `key`. */
export function textsOf(section: unknown, key: string): string[] {
  return tablesIn(section).flatMap(({ [key]: value }) => (typeof value === 'string' ? [value] : []));
}

export function parseToml(bytes: Buffer, path: string): TomlTable {
  try {
    return parse(decodeText(bytes, path), { integersAsBigInt: true });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new TestError(`${path}:${error.line}: ${error.message.split('\n', 1)[0] ?? ''}. Mend the file.`);
  }
}

export function readCrate(folder: string): Crate {
  const path = join(folder, MANIFEST);
  const manifest = readInput(path);
  const fields = parseToml(manifest.bytes, path);
  const [configFolder = 'config'] = textsOf(fields.configuration, 'output_dir');
  return {
    folder,
    name: typeof fields.name === 'string' ? fields.name.toLowerCase() : '',
    manifest,
    fields,
    pinned: textsOf(fields.pins, 'path').map((pinned) => resolve(folder, pinned)),
    configFolder: resolve(folder, configFolder),
  };
}

export function isCrate(folder: string): boolean {
  return statIfPresent(join(folder, MANIFEST)) !== undefined;
}

/** The folder and those above it, as far as the workspace goes. A folder outside the workspace stands alone. */
export function foldersUpTo(root: string, folder: string): string[] {
  return folder !== root && isWithin(root, folder) ? [folder, ...foldersUpTo(root, dirname(folder))] : [folder];
}

/** The crate of a folder, then every crate that it pins by path, however indirectly. */
export function withPinnedCrates(folder: string): [Crate, ...Crate[]] {
  const crates: [Crate, ...Crate[]] = [readCrate(folder)];
  for (const { pinned } of crates) {
    for (const other of pinned)
      if (isCrate(other) && !crates.some((crate) => crate.folder === other)) crates.push(readCrate(other));
  }
  return crates;
}

/** Whether it runs commands of its own that a build depends on. */
export function hasPreparations({ fields }: Crate): boolean {
  return textsOf(fields.actions, 'type').some((type) => /^(pre.build|post.fetch)$/i.test(type));
}

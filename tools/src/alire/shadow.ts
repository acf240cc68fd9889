import { cpSync, existsSync, mkdirSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { stringify, type TomlTable } from 'smol-toml';
import { decodeText, listFolder } from '../files/read.js';
import { writeFile } from '../files/write.js';
import { LOCAL_SETTINGS } from './local-settings.js';
import { LOCK_FILES, MANIFEST, type Crate } from './manifest.js';

export const DOWNLOADS = 'alire/cache';

/** The sections that say what to run. Nothing can run in a shadow, and Alire 1 refuses `test`. */
const COMMANDS = ['actions', 'test'];
/** Alire 1 insists on these. The test crates that Alire 2 makes have none. */
const FORMALITIES = { maintainers: ['nobody@example.org'], 'maintainers-logins': ['nobody'] };

function manifestText({ folder, manifest, fields }: Crate): string {
  const lacking = Object.entries(FORMALITIES).filter(([key]) => !(key in fields));
  const kept = Object.entries(fields).filter(([key]) => !COMMANDS.includes(key));
  const own = COMMANDS.some((key) => key in fields)
    ? stringify(Object.fromEntries(kept), { numbersAsFloat: true })
    : decodeText(manifest.bytes, join(folder, MANIFEST));
  return lacking.length > 0 ? `${stringify(Object.fromEntries(lacking))}\n${own}` : own;
}

/**
 * Lays out under `shadow`, by their whole paths, all that Alire reads of a crate and of those that it pins. Asked there,
 * Alire changes none of the user's files, and two crates that configure a third in different ways do not undo each other.
 */
export function layShadow(
  shadow: string,
  crates: readonly [Crate, ...Crate[]],
  { settings, major, downloads }: { settings: TomlTable; major: 1 | 2; downloads: string },
): void {
  for (const crate of crates) {
    const path = join(crate.folder, MANIFEST);
    writeFile(shadow + path, manifestText(crate));
    // Alire solves the dependencies again if a manifest is newer than the lock file.
    const { atime, mtime } = statSync(path);
    utimesSync(shadow + path, atime, mtime);
  }
  // Alire looks for project files in a pinned folder that has no manifest, and warns of those that a crate lacks.
  for (const folder of crates.flatMap(({ folder, pinned }) => [folder, ...pinned]).filter(existsSync)) {
    mkdirSync(shadow + folder, { recursive: true });
    for (const name of listFolder(folder).files) if (name.endsWith('.gpr')) writeFile(join(shadow + folder, name), '');
  }
  const [{ folder }] = crates;
  for (const path of LOCK_FILES.map((name) => join(folder, name)).filter(existsSync))
    cpSync(path, shadow + path, { preserveTimestamps: true, dereference: true });
  writeFile(join(shadow + folder, LOCAL_SETTINGS[major]), stringify(settings));
  mkdirSync(downloads, { recursive: true });
  symlinkSync(downloads, join(shadow + folder, DOWNLOADS));
}

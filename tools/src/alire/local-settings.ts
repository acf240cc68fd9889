import { join } from 'node:path';
import type { TomlTable } from 'smol-toml';
import { readIfPresent, statIfPresent } from '../files/read.js';
import { MANIFEST, parseToml, type Crate } from './manifest.js';

/** A crate's own settings, as Alire 2 and Alire 1 call them. */
export const LOCAL_SETTINGS = { 2: 'alire/settings.toml', 1: 'alire/config.toml' };

export interface LocalSettings {
  /** All but the profile. */
  fields: TomlTable;
  /** The profile of the last `alr build`, by crate. */
  profiles: Record<string, string>;
}

/** `crates` are a crate and those that it pins. A manifest that changed since the last build has the last word. */
export function readLocalSettings(crates: readonly [Crate, ...Crate[]]): LocalSettings {
  const [root] = crates;
  const changedAt = (path: string): number => statIfPresent(path)?.mtimeMs ?? 0;
  for (const path of [LOCAL_SETTINGS[2], LOCAL_SETTINGS[1]].map((name) => join(root.folder, name))) {
    const bytes = readIfPresent(path);
    if (!bytes) continue;
    const { last_build_profile: saved, ...fields } = parseToml(bytes, path);
    const isCurrent = crates.every(({ folder }) => changedAt(join(folder, MANIFEST)) <= changedAt(path));
    // Alire 1 saves the root's profile alone, and Alire 2 a list of crate=profile.
    const pairs = (typeof saved === 'string' && isCurrent ? saved.toLowerCase().split(',') : []).flatMap((each) => {
      const [, name = root.name, profile] = /^(?:(\w+)=)?(release|validation|development)$/.exec(each) ?? [];
      return profile !== undefined && crates.some((crate) => crate.name === name) ? [[name, profile] as const] : [];
    });
    return { fields, profiles: Object.fromEntries(pairs) };
  }
  return { fields: {}, profiles: {} };
}

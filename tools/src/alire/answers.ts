import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, relative } from 'node:path';
import ignore from 'ignore';
import { digestOf, digestOfJson } from '../files/digest.js';
import { changeStampOf } from '../files/input-file.js';
import { isFolder, namesIn, readIfPresent, readJsonIfSound, statIfPresent } from '../files/read.js';
import { walkFolders } from '../files/walk.js';
import { writeAtomically } from '../files/write.js';
import { lock } from '../process/lock.js';
import type { Environment } from '../process/run-process.js';
import { keepStateOutOfGit, stateFolderOf } from '../suite/state-folder.js';
import type { Workspace } from '../suite/workspace.js';
import { askAlire, type AlireAnswer, type Question } from './ask.js';
import { readLocalSettings } from './local-settings.js';
import { hasPreparations, LOCK_FILES, type Crate } from './manifest.js';
import { DOWNLOADS } from './shadow.js';

/** Raise it when the same question would get another answer. */
const FORMAT = 2;

export interface Asker {
  root: string;
  env: Environment;
  which: (name: string) => string | undefined;
  /** No earlier answer is trusted. */
  relearn: boolean;
}

interface Kept extends AlireAnswer {
  fingerprint: string;
  /** What the variables were before Alire set them. */
  given: Environment;
  /** The dependencies and tools that it named, which Alire may since have cleaned away. */
  folders: string[];
}

function stampAt(path: string | undefined): string | undefined {
  const stats = path === undefined ? undefined : statIfPresent(path);
  return stats && changeStampOf(stats);
}

const contentAt = (path: string): string => digestOf(readIfPresent(path) ?? '');

/** An action may read any file of its crate. */
function stampsUnder({ folder }: Crate): unknown[] {
  const ignored = ignore().add(readIfPresent(join(folder, '.gitignore'))?.toString() ?? '');
  const stamps: unknown[] = [];
  walkFolders(folder, (path, { files }) => {
    if (path !== '' && (/^(\.nx|node_modules|alire)$/.test(basename(path)) || ignored.ignores(`${path}/`)))
      return false;
    stamps.push(...files.map((name) => [join(path, name), stampAt(join(folder, path, name))]));
    return true;
  });
  return stamps;
}

/** The user's choice of compiler and of indexes. */
function globalSettings({ ALIRE_SETTINGS_DIR, ALR_CONFIG, XDG_CONFIG_HOME, HOME = homedir() }: Environment): unknown[] {
  const folders = [ALIRE_SETTINGS_DIR, ALR_CONFIG, join(XDG_CONFIG_HOME ?? join(HOME, '.config'), 'alire')];
  return folders.map(
    (folder) =>
      folder && [
        folder,
        ...['settings.toml', 'config.toml'].map((name) => contentAt(join(folder, name))),
        namesIn(join(folder, 'indexes')),
      ],
  );
}

function fingerprintOf({ crates, local, downloads, env }: Question, { which }: Asker): string {
  return digestOfJson([
    FORMAT,
    crates.map(({ folder, manifest, pinned }) => [folder, manifest.digest, pinned.map(isFolder)]),
    LOCK_FILES.map((name) => contentAt(join(crates[0].folder, name))),
    Object.entries(local.profiles),
    digestOf(JSON.stringify(local.fields, (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value))),
    downloads,
    globalSettings(env),
    ['alr', 'gnat', 'gprbuild'].map((name) => stampAt(which(name))),
    crates.filter(hasPreparations).map(stampsUnder),
  ]);
}

/** The answer for today's environment, if it still holds. npx and Nx each add to PATH, which alone is no reason to ask. */
function reuse(kept: Kept | undefined, fingerprint: string, env: Environment): AlireAnswer | undefined {
  if (kept?.fingerprint !== fingerprint || !kept.folders.every((folder) => existsSync(folder))) return undefined;
  const { generated, unmet, given } = kept;
  const variables = { ...kept.variables };
  for (const [name, value] of Object.entries(variables)) {
    const [before, now = ''] = [given[name], env[name]];
    if (name === 'PATH' && before && value.includes(before)) variables.PATH = value.replace(before, () => now);
    else if (before !== env[name]) return undefined;
  }
  return { variables, generated, unmet };
}

function keep(answer: AlireAnswer, fingerprint: string, env: Environment): Kept {
  const { GPR_PROJECT_PATH = '', PATH = '' } = answer.variables;
  const named = [GPR_PROJECT_PATH, PATH.replace(env.PATH ?? '', '')].flatMap((list) => list.split(delimiter));
  return {
    ...answer,
    fingerprint,
    given: Object.fromEntries(Object.keys(answer.variables).map((name) => [name, env[name]])),
    folders: named.filter(isFolder),
  };
}

/** The `alr` to ask, if any. A launcher has the last word on the environment. */
export function alireFor({ launcher }: Workspace, { which }: Asker): string | undefined {
  return launcher.length === 0 ? which('alr') : undefined;
}

/** Alire's answer for a crate and those that it pins. It is kept until something that it rests on changes. */
export async function answerFor(alr: string, crates: readonly [Crate, ...Crate[]], asker: Asker): Promise<AlireAnswer> {
  const { root, env, relearn } = asker;
  const [{ folder, name }] = crates;
  const home = join(
    stateFolderOf(root),
    'alire',
    `${name.replaceAll(/\W/g, '')}-${digestOf(relative(root, folder)).slice(0, 8)}`,
  );
  const file = join(home, 'answer.json');
  const question = (): Question => ({
    alr,
    crates,
    env,
    local: readLocalSettings(crates),
    // What the user has fetched is not fetched again, and a pin that follows a branch stays where they have it.
    downloads: [join(folder, DOWNLOADS)].find(isFolder) ?? join(home, 'cache'),
  });
  const earlier = (): AlireAnswer | undefined =>
    relearn ? undefined : reuse(readJsonIfSound(file) as Kept | undefined, fingerprintOf(question(), asker), env);

  const known = earlier();
  if (known) return known;
  keepStateOutOfGit(stateFolderOf(root));
  mkdirSync(home, { recursive: true });
  // Alire has no lock of its own on what it downloads.
  const release = await lock(join(dirname(home), 'asking'));
  try {
    const meanwhile = earlier();
    if (meanwhile) return meanwhile;
    const answer = await askAlire(question());
    // Asking may itself change settings, and the files that actions write.
    writeAtomically(file, JSON.stringify(keep(answer, fingerprintOf(question(), asker), env)));
    return answer;
  } finally {
    release();
  }
}

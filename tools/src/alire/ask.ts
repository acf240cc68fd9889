import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TestError } from '../errors.js';
import { readIfPresent } from '../files/read.js';
import { remove } from '../files/write.js';
import { shellLine } from '../process/quote.js';
import { runProcess, succeeded, type Environment } from '../process/run-process.js';
import type { LocalSettings } from './local-settings.js';
import { hasPreparations, LOCK_FILE, parseToml, tablesIn, type Crate } from './manifest.js';
import { DOWNLOADS, layShadow } from './shadow.js';
import { listingProjectOf } from './test-list.js';

/** It may have a compiler to download. */
const TIMEOUT_SECONDS = 3600;
const TOOL = /^(gnat(_\w+|prove|cov(_bin)?|test|doc|format)?|gprbuild)$/;

export interface Question {
  alr: string;
  /** The crate, then those that it pins. */
  crates: readonly [Crate, ...Crate[]];
  local: LocalSettings;
  /** Where Alire keeps what it fetches for this crate. */
  downloads: string;
  env: Environment;
}

export interface AlireAnswer {
  /** The variables that Alire sets. */
  variables: Record<string, string>;
  /** The configuration of the crates, by the path at which a build looks for it, with one character for each byte. */
  generated: Record<string, string>;
  /** The libraries that it could not get. Alire only warns of them. */
  unmet: string[];
}

/** Alire refuses to give a variable a second value, as it would in a shadow for a caller that it has started itself. */
function withoutAlirePaths({ env, crates }: Question): Environment {
  const isFromAlire = (name: string, value = ''): boolean =>
    name.endsWith('_ALIRE_PREFIX') ||
    (!name.endsWith('PATH') && name !== 'HOME' && crates.some(({ folder }) => value.includes(folder)));
  return env.ALIRE === undefined
    ? env
    : Object.fromEntries(Object.entries(env).filter((pair) => !isFromAlire(...pair)));
}

async function runAlire(question: Question, shadow: string, args: string[]): Promise<string> {
  const {
    alr,
    crates: [root],
  } = question;
  const cwd = shadow + root.folder;
  const ending = await runProcess({
    program: alr,
    args,
    cwd,
    env: { ...withoutAlirePaths(question), PWD: cwd },
    timeoutSeconds: TIMEOUT_SECONDS,
  });
  const printed = ending.output.toString();
  if (succeeded(ending)) return printed;
  throw new TestError(
    `Alire could not set up the crate in ${root.folder}. Mend what stops "${shellLine(['alr', ...args])}" there:\n` +
      printed.replaceAll(shadow, '').trimEnd(),
  );
}

/** How to have one release of Alire do all that comes before compiling. */
interface Preparation {
  /** In the crate itself, for its own actions. */
  inPlace: string[];
  inShadow: string[];
  settings: LocalSettings['fields'];
}

function preparationFor(major: 1 | 2, { crates: [root], local: { fields, profiles } }: Question): Preparation {
  if (major === 2) {
    const chosen = Object.entries(profiles).map((pair) => pair.join('='));
    const build = ['build', '--stop-after=pre-build', ...(chosen.length > 0 ? [`--profiles=${chosen.join(',')}`] : [])];
    return { inPlace: build, inShadow: build, settings: fields };
  }
  const profile = profiles[root.name] ?? 'development';
  return {
    // Its first command in a crate runs the post-fetch actions.
    inPlace: ['action', '--recursive', 'pre-build'],
    // Alire 1 cannot stop before gprbuild, and configures a solved crate again only when the profile changes.
    inShadow: ['build', `--${profile}`, '--', '--version'],
    settings: { ...fields, last_build_profile: profile === 'release' ? 'VALIDATION' : 'RELEASE' },
  };
}

function variablesIn(printed: string): [name: string, value: string][] {
  return [...printed.matchAll(/^export ([^=\s]+)="(.*?)"$/gms)].map(([, name = '', value = '']) => [name, value]);
}

/** Alire 2 compiles sources as UTF-8. A crate of `alr test` was written for it, as Alire 1 has no such crates. */
function asUnderAlire2(project: string): string {
  return project.replace(/^ *Ada_Compiler_Switches *:=[^;]*/m, (declaration) => `${declaration} & ("-gnatW8")`);
}

function configurationOf(crate: Crate, shadow: string, major: 1 | 2): [path: string, text: string][] {
  const { name, configFolder } = crate;
  const isTooNew = major === 1 && listingProjectOf(crate) !== undefined;
  return ['gpr', 'ads', 'h'].flatMap((extension): [string, string][] => {
    const path = join(configFolder, `${name}_config.${extension}`);
    // A pin with an absolute path leads Alire out of the shadow.
    const bytes = readIfPresent(shadow + path) ?? readIfPresent(path);
    const text = bytes?.toString('latin1');
    return text === undefined ? [] : [[path, isTooNew ? asUnderAlire2(text) : text]];
  });
}

function unmetIn(folder: string): string[] {
  const path = join(folder, LOCK_FILE);
  const states = tablesIn(parseToml(readIfPresent(path) ?? Buffer.alloc(0), path));
  return states.flatMap(({ crate, fulfilment }) =>
    typeof crate === 'string' && (fulfilment === 'missed' || fulfilment === 'hinted') && !TOOL.test(crate) ? crate : [],
  );
}

/** Has Alire fetch a crate's dependencies and generate its configuration, and reads the environment of a build. */
export async function askAlire(question: Question): Promise<AlireAnswer> {
  const { crates, downloads } = question;
  const major = /^alr 1\./m.test(await runAlire(question, '', ['--version'])) ? 1 : 2;
  const { inPlace, inShadow, settings } = preparationFor(major, question);
  if (crates.some(hasPreparations)) await runAlire(question, '', ['-n', ...inPlace]);
  const shadow = mkdtempSync(join(realpathSync(tmpdir()), 'nx-ada-alire-'));
  try {
    layShadow(shadow, crates, { settings, major, downloads });
    await runAlire(question, shadow, ['-n', ...inShadow]);
    const variables = variablesIn(await runAlire(question, shadow, ['-n', 'printenv', '--unix']));
    const outside = (value: string): string =>
      value.replaceAll(join(shadow + crates[0].folder, DOWNLOADS), () => downloads).replaceAll(shadow, '');
    return {
      variables: Object.fromEntries(variables.map(([name, value]) => [name, outside(value)])),
      generated: Object.fromEntries(crates.flatMap((crate) => configurationOf(crate, shadow, major))),
      unmet: unmetIn(shadow + crates[0].folder),
    };
  } finally {
    remove(shadow);
  }
}

import parseArguments from 'yargs-parser';
import { TARGETS } from '../drivers/driver.js';
import { readOptions, type GivenFlags, type OptionSources } from '../options/read.js';
import { variableOf } from '../options/table.js';
import type { Environment } from '../process/run-process.js';
import type { RunOptions } from '../suite/run-options.js';
import { COVERAGE_REPORT, UPDATE_SESSION } from './graph/projects.js';
import { storeFolderIn } from './private/modules.js';

/** Carries the options of a command that hands its tests to Nx. Unlike flags, Nx does not hash it. */
export const HANDED_OVER = 'NX_ADA_HANDED_OVER';

export interface HandedOver {
  options: RunOptions;
  /** Gets the results, as that command finishes the run itself. */
  resultsFile: string;
}

/** Nx declares these, so that a word after one is not its value. */
const SWITCHES_OF_NX = [
  'skipNxCache',
  'disableNxCache',
  'skipRemoteCache',
  'disableRemoteCache',
  'stdin',
  'uncommitted',
  'untracked',
];

const kebabCase = (name: string): string => name.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** The flags of an `nx` command, read by Nx's own parser. What follows `--` is for the tasks, and so for us too. */
function flagsOfNx(argv: readonly string[]): GivenFlags {
  const parsed = parseArguments(
    argv.slice(2).filter((word) => word !== '--'),
    {
      boolean: SWITCHES_OF_NX.flatMap((name) => [name, kebabCase(name)]),
      array: ['t', 'target', 'targets', 'exclude', 'files'],
      configuration: { 'strip-dashed': true, 'dot-notation': false, 'parse-numbers': false },
    },
  );
  return Object.fromEntries(
    Object.entries(parsed).map(([name, values]) => [kebabCase(name), [values].flat().map(String)]),
  );
}

/** Whether an `nx` command names one of these targets, as a word or as part of `project:target`. */
export function namesTarget(
  argv: readonly string[],
  targets: readonly string[] = [...TARGETS, UPDATE_SESSION, COVERAGE_REPORT],
): boolean {
  return argv.slice(2).some((word) => word.split(/[:=, ]/).some((part) => targets.includes(part)));
}

/** The word `affected`, or `affected:test`, if that is the command. Flags may come before it, with values or without. */
export function affectedCommandIn([, , first = '', ...rest]: readonly string[]): string | undefined {
  const command = first.startsWith('-') ? rest.find((word) => /^(run|run-many|affected(:.+)?)$/.test(word)) : first;
  return command?.startsWith('affected') ? command : undefined;
}

export function sourcesUnderNx(argv: readonly string[], root: string, env: Environment): OptionSources {
  const flags = flagsOfNx(argv);
  // `--parallel` is for every plugin's tasks, so it gives way to our own flag and variable.
  const cores = env[variableOf({ name: 'jobs' })] ? [] : (flags.parallel ?? []).filter((value) => /^\d+$/.test(value));
  return { flags: { jobs: cores, ...flags }, env, cwd: root, root };
}

export function handedOverIn(env: Environment): HandedOver | undefined {
  return env[HANDED_OVER] ? (JSON.parse(env[HANDED_OVER]) as HandedOver) : undefined;
}

/** The options of a run in an Nx workspace, where the store lives in Nx's cache so that it moves and is reset with it. */
export function optionsFrom(sources: OptionSources): RunOptions & { storeFolder: string } {
  const options = handedOverIn(sources.env)?.options ?? readOptions(sources);
  return { ...options, storeFolder: options.storeFolder ?? storeFolderIn(sources.root) };
}

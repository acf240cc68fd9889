import type { Environment } from '../process/run-process.js';
import { defaultRunOptions, reportsFolder, type RunOptions } from '../suite/run-options.js';
import { OPTIONS, variableOf, type OptionSpec, type OptionValue } from './table.js';

/** What a command line says: for the name of each flag, its values in order. */
export type GivenFlags = Record<string, readonly string[] | undefined>;

export interface OptionSources {
  flags: GivenFlags;
  env: Environment;
  /** Where the relative paths of flags start. Those of variables start at `root`. */
  cwd: string;
  root: string;
}

export const isOff = (text: string): boolean => /^(false|0|no|off|)$/i.test(text);

/** A flag wins over a variable. */
function valuesOf(option: OptionSpec, { flags, env, cwd, root }: OptionSources): OptionValue[] {
  const { name, otherFlags = [], otherVariables = [], repeats } = option;
  const given = [name, ...otherFlags].flatMap((flag) =>
    (flags[flag] ?? []).map((text) => ({ text, source: `--${flag}`, folder: cwd })),
  );
  if (given.length > 0) return given;
  const implying = OPTIONS.find((other) => other.implies === name && flags[other.name]);
  if (implying) return [{ text: 'true', source: `--${implying.name}`, folder: cwd }];
  // The other variables are not ours, and their owners take only one value for on.
  const source = env[variableOf(option)] ? variableOf(option) : otherVariables.find((each) => env[each] === 'true');
  const value = env[source ?? ''] ?? '';
  if (source === undefined) return [];
  return (repeats ? value.split(',') : [value]).map((text) => ({ text: text.trim(), source, folder: root }));
}

/** The options that a command line and its variables ask for. `only` leaves the others at their defaults, unchecked. */
export function readOptions(sources: OptionSources, only?: (option: OptionSpec) => boolean): RunOptions {
  const options = defaultRunOptions();
  for (const option of only ? OPTIONS.filter(only) : OPTIONS) {
    const values = valuesOf(option, sources);
    const inForce = option.value === undefined ? values.slice(-1).filter(({ text }) => !isOff(text)) : values;
    for (const value of inForce) option.apply(options, value);
  }
  return options;
}

/** Leaves out the flags that are another tool's, which may hold its secrets. */
export function ownFlags(flags: GivenFlags): GivenFlags {
  const names = OPTIONS.flatMap(({ name, otherFlags = [] }) => [name, ...otherFlags]);
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name)));
}

/** Where a run's reports go. It is needed even when another option is refused. */
export function reportsFolderOf(sources: OptionSources): string {
  return reportsFolder(
    sources.root,
    readOptions(sources, ({ name }) => name === 'output-dir'),
  );
}

/** The arguments of `run-tests` that give the same verdicts. */
export function asArguments(options: RunOptions): string[] {
  return OPTIONS.flatMap(({ name, reproduce }) =>
    (reproduce?.(options) ?? []).flatMap((value) =>
      value === undefined ? [] : value === true ? `--${name}` : `--${name}=${value}`,
    ),
  );
}

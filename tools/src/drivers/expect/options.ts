import { parseArgs } from 'node:util';
import { split } from 'shlex';
import { messageOf, TestError } from '../../errors.js';
import type { DriverFlag } from '../driver.js';

const VERBOSITIES = ['none', 'suite', 'group', 'failures', 'test', 'skipped', 'stats', 'debug'] as const;
export type Verbosity = (typeof VERBOSITIES)[number];

export const EXPECT_FLAGS: DriverFlag[] = [
  { name: 'filter', value: 'regex', description: 'expect: run only the mains whose names match, in any case' },
  { name: 'test', value: 'name', description: 'expect: run only this main; can be repeated', repeats: true },
  { name: 'group', value: 'name', description: 'expect: run only this directory; can be repeated', repeats: true },
  { name: 'verbosity', value: 'level', description: `expect: one of ${VERBOSITIES.join(', ')}` },
  { name: 'budget', value: 'seconds', description: 'expect: count a main that takes longer as over budget' },
  { name: 'perf-factor', value: 'x', description: "expect: multiply each main's budget and timeout" },
  { name: 'skip-model', description: 'expect: do not run the mains against their model' },
  { name: 'use-model', description: 'expect: undo --skip-model' },
  { name: 'perf-rounds', value: 'n', description: 'expect: the most times to start a main to time its benchmarks' },
  { name: 'perf-report', value: 'file', description: 'expect: time the benchmarks, and write them as CSV' },
];

/** The options of one main, after every layer. */
export interface Options {
  filter?: RegExp;
  tests: string[];
  groups: string[];
  verbosity: Verbosity;
  budget?: number;
  perfFactor: number;
  usesModel: boolean;
  perfRounds: number;
  hasReport: boolean;
}

const DEFAULTS: Options = {
  tests: [],
  groups: [],
  verbosity: 'group',
  perfFactor: 1,
  usesModel: true,
  perfRounds: 100,
  hasReport: false,
};

export function shows({ verbosity }: Options, level: Verbosity): boolean {
  return VERBOSITIES.indexOf(verbosity) >= VERBOSITIES.indexOf(level);
}

/** What `--test` matches by. */
export const mainName = (written: string): string => written.replace(/\.adb$/, '').toLowerCase();

type Setting = readonly [name: string, value: string];

function change(before: Options, [name, value]: Setting): Partial<Options> {
  const refuse = (wanted: string): never => {
    throw new Error(`--${name}: expected ${wanted}, but found "${value}"`);
  };
  const number = (): number => (Number(value) > 0 ? Number(value) : refuse('a number above 0'));
  const isOn = (): boolean => (/^(true|false)$/.test(value) ? value === 'true' : refuse('no value'));
  switch (name) {
    case 'filter':
      // JavaScript would read [[:digit:]] as a set of letters, and so leave tests out in silence.
      return { filter: /\[:\w+:\]/.test(value) ? refuse('\\d or [a-z] for a POSIX class') : new RegExp(value, 'i') };
    case 'test':
      return { tests: [...before.tests, mainName(value)] };
    case 'group':
      return { groups: [...before.groups, value] };
    case 'verbose':
    case 'verbosity':
      return { verbosity: VERBOSITIES.find((level) => level === value) ?? refuse(`one of ${VERBOSITIES.join(', ')}`) };
    case 'budget':
      return { budget: number() };
    case 'perf-factor':
      return { perfFactor: number() };
    case 'perf-rounds':
      return { perfRounds: Math.ceil(number()) };
    case 'skip-model':
      return { usesModel: !isOn() };
    case 'use-model':
      return { usesModel: isOn() };
    default:
      return { hasReport: true };
  }
}

function layer(below: Options, where: string, read: () => Setting[]): Options {
  try {
    return read().reduce((options, setting) => ({ ...options, ...change(options, setting) }), below);
  } catch (error) {
    throw new TestError(`${where}: ${messageOf(error)}`);
  }
}

export function commandLineOptions(flags: Record<string, string[] | undefined>): Options {
  return layer(DEFAULTS, 'The command line', () =>
    EXPECT_FLAGS.flatMap(({ name }) => (flags[name] ?? []).map((value): Setting => [name, value])),
  );
}

// A test may not choose where the run writes. `--verbose` is free here, as Nx does not see it.
const IN_FILES = [...EXPECT_FLAGS.filter(({ name }) => name !== 'perf-report'), { name: 'verbose', value: 'level' }];

/** Lays a line of shell words over `below`. `where` is the line's place, for errors. */
export function withLine(below: Options, line: string, where: string): Options {
  const options = Object.fromEntries(
    IN_FILES.map(({ name, value }) => [
      name,
      { type: value ? ('string' as const) : ('boolean' as const), ...(name === 'filter' && { short: 'F' }) },
    ]),
  );
  return layer(below, where, () =>
    parseArgs({ args: split(line), options, tokens: true }).tokens.flatMap((token): Setting[] =>
      token.kind === 'option' ? [[token.name, token.value ?? 'true']] : [],
    ),
  );
}

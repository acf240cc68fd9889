import { resolve } from 'node:path';
import { DRIVERS } from '../drivers/table.js';
import { UsageError } from '../errors.js';
import { CLEANUP_MODES, COVERAGE_BACK_ENDS, COVERAGE_LEVELS, type RunOptions } from '../suite/run-options.js';

/** One value that a user gave. A flag with no value has the text 'true'. */
export interface OptionValue {
  text: string;
  /** The flag or the variable, for a message. */
  source: string;
  /** Where a relative path starts. */
  folder: string;
}

/** An option of a run. Each is a flag of our commands and of `nx`, and a variable. */
export interface OptionSpec {
  name: string;
  /** For our own commands alone, as Nx has its own use for single letters. */
  short?: string;
  /** Stands for its value in the help: `<n>`, or `[dir]` where it may be left out. Absent for a switch. */
  value?: string;
  description: string;
  /** Nx's own flags and variables, and upstream's, that mean the same. */
  otherFlags?: string[];
  otherVariables?: string[];
  /** Each value counts. A variable separates them by commas. */
  repeats?: boolean;
  /** As a flag, it turns this switch on too. */
  implies?: string;
  /** Only the commands that run tests and report on them take it. */
  isForRuns?: boolean;
  /** Called for each value in turn. A switch is called only when it is on. */
  apply: (options: RunOptions, given: OptionValue) => void;
  /** The values with which to get the same verdicts again. */
  reproduce?: (options: RunOptions) => readonly (string | true | undefined)[];
}

function refuse({ source, text }: OptionValue, expected: string): never {
  throw new UsageError(`${source}: expected ${expected}, but found "${text}".`);
}

const whole = (given: OptionValue): number =>
  /^\d+$/.test(given.text) ? Number(given.text) : refuse(given, 'a whole number of 0 or more');

/** Undefined for 0, which asks for the default. */
const positive = (given: OptionValue): number | undefined =>
  Number(given.text) >= 0 ? Number(given.text) || undefined : refuse(given, 'a number above 0');

const items = ({ text }: OptionValue): string[] => text.split(',').flatMap((item) => item.trim() || []);
const path = ({ folder, text }: OptionValue): string => resolve(folder, text);

function oneOf<T extends string>(choices: readonly T[], given: OptionValue): T {
  // "decision" and "mcdc" are short for their levels.
  const chosen = choices.find((choice) => choice === given.text || choice === `stmt+${given.text}`);
  return chosen ?? refuse(given, `one of ${choices.join(', ')}`);
}

const OWN_OPTIONS: OptionSpec[] = [
  {
    name: 'jobs',
    short: 'j',
    value: '<n>',
    description: 'the cores to use; 0, the default, is all of them',
    apply: (options, given) => (options.cores = Math.ceil(positive(given) ?? options.cores)),
  },
  {
    name: 'disc',
    value: '<a,b>',
    description: 'more discriminants; "large" turns the large tests on',
    apply: (options, given) => (options.discriminants = items(given)),
    reproduce: ({ discriminants }) => [discriminants.join(',') || undefined],
  },
  {
    name: 'sparklib-source',
    value: '[dir]',
    description: "test a SPARKlib checkout; with no directory, the workspace's own",
    apply: (options, given) => (options.sparklibSource = given.text === 'true' || path(given)),
    reproduce: ({ sparklibSource }) => [sparklibSource],
  },
  {
    name: 'provers',
    value: '<a,b>',
    description: "the provers that gnatprove may use, in place of upstream's four",
    apply: (options, given) => (options.provers = items(given)),
    reproduce: ({ provers }) => [provers?.join(',')],
  },
  {
    name: 'timeout-factor',
    value: '<x>',
    description: 'multiply every timeout',
    apply: (options, given) => (options.timeoutFactor = positive(given) ?? 1),
    reproduce: ({ timeoutFactor }) => (timeoutFactor === 1 ? [] : [String(timeoutFactor)]),
  },
  {
    name: 'coverage',
    description: 'build programs instrumented, and keep what each test covers',
    otherVariables: ['coverage'],
    apply: (options) => (options.coverage = { level: 'stmt' }),
    reproduce: ({ coverage }) => [coverage && true],
  },
  {
    name: 'coverage-level',
    value: '<level>',
    description: `as --coverage, at one of the levels ${COVERAGE_LEVELS.join(', ')}`,
    implies: 'coverage',
    apply: ({ coverage }, given) => coverage && (coverage.level = oneOf(COVERAGE_LEVELS, given)),
    reproduce: ({ coverage }) => (coverage?.level === 'stmt' ? [] : [coverage?.level]),
  },
  {
    name: 'coverage-backend',
    value: '<tool>',
    description: 'as --coverage, with gnatcov or gcov (default: gnatcov if it is on PATH)',
    implies: 'coverage',
    apply: ({ coverage }, given) => coverage && (coverage.backEnd = oneOf(COVERAGE_BACK_ENDS, given)),
    reproduce: ({ coverage }) => [coverage?.backEnd],
  },
  {
    name: 'skip-nx-cache',
    description: 'neither read nor write any cache',
    otherFlags: ['disable-nx-cache'],
    otherVariables: ['NX_SKIP_NX_CACHE', 'NX_DISABLE_NX_CACHE'],
    apply: (options) => (options.noCache = true),
  },
  {
    name: 'skip-remote-cache',
    description: 'neither read nor write a cache server',
    otherFlags: ['disable-remote-cache'],
    otherVariables: ['NX_SKIP_REMOTE_CACHE', 'NX_DISABLE_REMOTE_CACHE'],
    apply: (options) => (options.noRemoteCache = true),
  },
  {
    name: 'cache-dir',
    value: '<dir>',
    description: "the folder of the store (default: inside Nx's cache)",
    apply: (options, given) => (options.storeFolder = path(given)),
  },
  {
    name: 'cache-mib',
    value: '<n>',
    description: 'the size of the store (default: 2048)',
    apply: (options, given) => (options.storeLimitMib = positive(given)),
  },
  {
    name: 'rewrite',
    description: 'write the baselines that differ; every test really runs',
    isForRuns: true,
    apply: (options, given) =>
      (options.rewrite = /^(true|1|yes|on)$/i.test(given.text) || refuse(given, 'true or false')),
  },
  {
    name: 'output-dir',
    short: 'o',
    value: '<dir>',
    description: "where the reports go (default: the workspace's out)",
    isForRuns: true,
    apply: (options, given) => (options.outputFolder = path(given)),
  },
  {
    name: 'truncate-logs',
    short: 'T',
    value: '<n>',
    description: 'the lines to keep at each end of a long output; 0 keeps all (default: 200)',
    isForRuns: true,
    apply: (options, given) => (options.truncateLogs = whole(given)),
  },
  {
    name: 'cleanup-mode',
    value: '<mode>',
    description: `which working directories to remove: ${CLEANUP_MODES.join(', ')} (default: passing)`,
    isForRuns: true,
    apply: (options, given) => (options.cleanup = oneOf(CLEANUP_MODES, given)),
  },
  {
    name: 'max-consecutive-failures',
    short: 'M',
    value: '<n>',
    description: 'skip the remaining tests after this many failures in a row',
    isForRuns: true,
    apply: (options, given) => (options.maxConsecutiveFailures = whole(given)),
  },
];

/** Each driver checks the values of its own flags. Two drivers may share one. */
const DRIVER_OPTIONS = [
  ...new Map(DRIVERS.flatMap(({ flags = [] }) => flags).map((flag) => [flag.name, flag])).values(),
].map(({ name, value, description, repeats }): OptionSpec => ({
  name,
  value: value && `<${value}>`,
  description,
  repeats,
  apply: ({ flags }, { text }) => (flags[name] = value ? [...(flags[name] ?? []), text] : ['true']),
  reproduce: ({ flags }) => (flags[name] ?? []).map((text) => !value || text),
}));

export const OPTIONS: readonly OptionSpec[] = [...OWN_OPTIONS, ...DRIVER_OPTIONS];

export const variableOf = ({ name }: Pick<OptionSpec, 'name'>): string =>
  `NX_ADA_${name.toUpperCase().replaceAll('-', '_')}`;

import { availableParallelism } from 'node:os';
import { UsageError } from '../errors.js';

const COVERAGE_LEVELS = ['stmt', 'stmt+decision', 'stmt+mcdc'] as const;
const COVERAGE_BACK_ENDS = ['gnatcov', 'gcov'] as const;

export interface CoverageOptions {
  level: (typeof COVERAGE_LEVELS)[number];
  /** By default gnatcov where it is on PATH, else gcov. */
  backEnd?: (typeof COVERAGE_BACK_ENDS)[number];
}

function oneOf<T extends string>(choices: readonly T[], given: string, what: string): T {
  // "decision" and "mcdc" are short for their levels.
  const chosen = choices.find((choice) => choice === given || choice === `stmt+${given}`);
  if (!chosen) throw new UsageError(`The coverage ${what} must be one of ${choices.join(', ')}, but is "${given}".`);
  return chosen;
}

export function coverageOptions(level = 'stmt', backEnd?: string): CoverageOptions {
  return {
    level: oneOf(COVERAGE_LEVELS, level, 'level'),
    backEnd: backEnd === undefined ? undefined : oneOf(COVERAGE_BACK_ENDS, backEnd, 'back end'),
  };
}

/** What a user asked of one run. It travels from the command line to the executors as JSON. */
export interface RunOptions {
  discriminants: string[];
  /** An absolute path, or true for the workspace's own checkout. */
  sparklibSource?: string | true;
  /** Chosen on purpose, in place of upstream's four. */
  provers?: string[];
  cores: number;
  timeoutFactor: number;
  /** Neither read nor write any cache. */
  noCache: boolean;
  rewrite: boolean;
  updateSessions: boolean;
  /** Set when programs are built instrumented. They write their coverage only if they end by themselves. */
  coverage?: CoverageOptions;
  /** Holds the working directories. By default they go to the system's temporary folder. */
  workRoot?: string;
  /** Which working directories are removed. */
  cleanup: 'none' | 'passing' | 'all';
  /** Lines kept at each end of a process's logged output. 0 keeps all. */
  truncateLogs: number;
  /** 0 never stops the run. */
  maxConsecutiveFailures: number;
  /** The values of the flags that drivers declare. A flag with no value has the value 'true'. */
  flags: Record<string, string[]>;
  /** Set by our own commands, which report by themselves: each result is appended here as a line of JSON. */
  eventFile?: string;
}

export function defaultRunOptions(): RunOptions {
  return {
    discriminants: [],
    cores: availableParallelism(),
    timeoutFactor: 1,
    noCache: false,
    rewrite: false,
    updateSessions: false,
    cleanup: 'passing',
    truncateLogs: 200,
    maxConsecutiveFailures: 0,
    flags: {},
  };
}

/** Whether the run must really execute each test, so that no stored result may stand in. */
export function mustExecute(options: RunOptions): boolean {
  return options.noCache || options.rewrite || options.updateSessions || options.cleanup === 'none';
}

/** The arguments of `run-tests` that select the same conditions. */
export function asArguments({ discriminants, sparklibSource, provers, coverage, flags }: RunOptions): string[] {
  return [
    ...(discriminants.length > 0 ? [`--disc=${discriminants.join(',')}`] : []),
    ...(sparklibSource ? [sparklibSource === true ? '--sparklib-source' : `--sparklib-source=${sparklibSource}`] : []),
    ...(provers ? [`--provers=${provers.join(',')}`] : []),
    ...(coverage ? ['--coverage'] : []),
    ...(coverage && coverage.level !== 'stmt' ? [`--coverage-level=${coverage.level}`] : []),
    ...(coverage?.backEnd ? [`--coverage-backend=${coverage.backEnd}`] : []),
    ...Object.entries(flags).flatMap(([name, values]) =>
      values.map((value) => (value === 'true' ? `--${name}` : `--${name}=${value}`)),
    ),
  ];
}

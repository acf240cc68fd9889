import { availableParallelism } from 'node:os';
import { join } from 'node:path';

export const COVERAGE_LEVELS = ['stmt', 'stmt+decision', 'stmt+mcdc'] as const;
export const COVERAGE_BACK_ENDS = ['gnatcov', 'gcov'] as const;
export const CLEANUP_MODES = ['none', 'passing', 'all'] as const;

export interface CoverageOptions {
  level: (typeof COVERAGE_LEVELS)[number];
  /** By default gnatcov where it is on PATH, else gcov. */
  backEnd?: (typeof COVERAGE_BACK_ENDS)[number];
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
  noRemoteCache?: boolean;
  /** With none, nothing is stored. */
  storeFolder?: string | undefined;
  storeLimitMib?: number | undefined;
  outputFolder?: string;
  rewrite: boolean;
  updateSessions: boolean;
  /** Set when programs are built instrumented. They write their coverage only if they end by themselves. */
  coverage?: CoverageOptions;
  /** Holds the working directories. By default they go to the system's temporary folder. */
  workRoot?: string;
  /** Which working directories are removed. */
  cleanup: (typeof CLEANUP_MODES)[number];
  /** Lines kept at each end of a process's logged output. 0 keeps all. */
  truncateLogs: number;
  /** 0 never stops the run. */
  maxConsecutiveFailures: number;
  /** The values of the flags that drivers declare. A flag with no value has the value 'true'. */
  flags: Record<string, string[]>;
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

export const reportsFolder = (root: string, { outputFolder }: RunOptions): string => outputFolder ?? join(root, 'out');

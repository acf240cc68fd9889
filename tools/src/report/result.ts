import type { ProofDetails } from './assurance.js';
import type { BenchmarkRow } from './benchmarks.js';

export const STATUSES = ['PASS', 'FAIL', 'XFAIL', 'XPASS', 'SKIP', 'ERROR'] as const;
export type Status = (typeof STATUSES)[number];

/** Rows that a driver wants shown with its result, such as the cases of a trace. Every cell is plain text. */
export interface DetailTable {
  title: string;
  columns: string[];
  /** A row's verdict colours it, and rows can be filtered by it. */
  rows: { verdict?: string; cells: string[] }[];
}

/** One routine of an AUnit suite. */
export interface Routine {
  /** Unique in its test. */
  name: string;
  verdict: 'passed' | 'failed';
  message: string;
  /** Where it failed. The file is relative to the workspace. */
  place?: { file: string; line: number };
  seconds: number;
}

/** What a driver finds out while it runs. It is kept whatever the verdict. */
export interface Findings {
  counts: Record<string, number>;
  /** Things that the summary must say, such as a prover that was left out. */
  notes: string[];
  /** Shown under the result line, whatever the status. */
  output?: string;
  proof?: ProofDetails;
  /** The time that the provers themselves report. */
  solverSeconds?: number;
  /** Only for people to read. What our own code reads has a field. */
  tables?: DetailTable[];
  /** The mains of an `expect` group, selected or not. */
  mains?: string[];
  routines?: Routine[];
  benchmarks?: BenchmarkRow[];
  /** Set when the compiler, the binder or the linker refused the code. Its warnings may have been the reason. */
  failedBuild?: { hasWarnings: boolean };
  /** The programs that were stopped for taking too long. */
  timedOut?: string[];
}

export interface TestResult extends Findings {
  name: string;
  /** The test's directory, relative to the workspace. */
  folder: string;
  driver: string;
  status: Status;
  message: string;
  cached: boolean;
  /** The test's own time, when it really ran. Waiting for cores is not counted. */
  seconds: number;
  key: string;
  /** False when running it again might give another result, so that it must not be reused. */
  repeatable: boolean;
  /** Stands for what it read beyond its key. */
  readsKey?: string | undefined;
  failsRun: boolean;
  /** The tools for lack of which it was skipped. */
  missingTools: string[];
  log: string;
  diff?: string;
  /** Set for a test that ran in this run. */
  ran?: {
    startedAt: number;
    cores: number;
    spent: Record<string, number>;
    /** For a proof: how many went to the provers, and how many had been proved before. */
    subprograms?: { proved: number; reused: number } | undefined;
    keptIn?: string;
  };
  /** In a merged run, the shard that had the test. */
  shard?: number;
}

export type TestIdentity = Pick<TestResult, 'name' | 'folder' | 'driver' | 'key'>;

export function isFailure({ status }: Pick<TestResult, 'status'>): boolean {
  return status === 'FAIL' || status === 'ERROR';
}

/** A result for a test that did not get as far as running. */
export function plainResult(test: TestIdentity, status: Status, message: string): TestResult {
  const { name, folder, driver, key } = test;
  const failsRun = isFailure({ status });
  return {
    name,
    folder,
    driver,
    key,
    status,
    message,
    failsRun,
    cached: false,
    seconds: 0,
    repeatable: true,
    counts: {},
    notes: [],
    missingTools: [],
    log: '',
  };
}

import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { remember } from '../../files/memo.js';
import { writeAtomically } from '../../files/write.js';
import type { BenchmarkRow } from '../../report/benchmarks.js';
import type { TestRun } from '../../steps/test-run.js';
import { executableOf } from './build.js';
import { executeMain, type MainExecution } from './execute.js';
import type { Member } from './group.js';

/** Spreads the rounds over seconds, since a busy neighbour stays for longer than a round takes. */
const PAUSE_MS = 30;
const LONGEST_MS = 20_000;
const FEWEST_ROUNDS = 10;
/** Of Clock_Probe in expect-timing.adb: 2,400 steps of a multiplication and an xor. */
const CLOCK_PROBE_CYCLES = 2400 * 4;

/** One benchmark in one start of its program. Times are nanoseconds. */
interface Round {
  iterations: number;
  operations: number;
  slices: { operations: number; time: number; clock: number; crowding: number }[];
}

function readRound(details: string): Round {
  const [iterations = 0, operations = 0, ...figures] = details.trim().split(' ').map(Number);
  const slices = Array.from({ length: figures.length / 4 }, (_, index) => {
    const [calls = 0, time = 0, clock = 0, crowding = 0] = figures.slice(4 * index);
    return { operations: calls * operations, time: Math.max(time, 1) / (calls * operations), clock, crowding };
  });
  return { iterations, operations, slices };
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Disturbances only add time, so the fast end of the slices is the code's own. */
function lowDecile(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 10)] ?? NaN;
}

function figuresOf(rounds: readonly Round[]): Omit<BenchmarkRow, 'group' | 'test' | 'benchmark'> {
  const text = (...values: number[]): string => values.map((value) => Number(value.toPrecision(5))).join(' ');
  const low = (key: 'time' | 'clock' | 'crowding'): number[] =>
    rounds.map(({ slices }) => lowDecile(slices.map((slice) => slice[key])));
  const clocks = low('clock');
  const inCycles = (time: number, round: number): number => (time * CLOCK_PROBE_CYCLES) / (clocks[round] ?? NaN);
  const slices = rounds.flatMap((round) => round.slices);
  const times = slices.map(({ time }) => time).sort((a, b) => a - b);
  const mean = sum(slices.map(({ time, operations }) => time * operations)) / sum(slices.map((s) => s.operations));
  return {
    iterations: String(rounds[0]?.iterations),
    ops_per_iteration: String(rounds[0]?.operations),
    cycles_per_ns: text((CLOCK_PROBE_CYCLES * clocks.length) / sum(clocks)),
    mean_ns: text(mean),
    stddev_ns: text(Math.sqrt(sum(times.map((time) => (time - mean) ** 2)) / Math.max(times.length - 1, 1))),
    min_ns: text(...times.slice(0, 1)),
    max_ns: text(...times.slice(-1)),
    round_cycles: text(...low('time').map(inCycles)),
    round_crowding: text(...low('crowding').map(inCycles)),
  };
}

/** A file keeps its place in physical memory, and an unlucky place would slow every round alike. */
function moveProgram(run: TestRun, member: Member): void {
  const program = executableOf(run, member);
  writeAtomically(program, readFileSync(program), { mode: 0o755 });
}

/** Starts a main again and again, as its `first` execution had benchmarks. Any round may fail it. */
export async function timeBenchmarks(
  run: TestRun,
  member: Member,
  first: MainExecution,
): Promise<{ rows: BenchmarkRow[]; failure?: string }> {
  const rounds = new Map<string, Round[]>();
  const started = performance.now();
  for (let done = 1, { events } = first; ; done++) {
    const uses = new Map<string, number>();
    for (const { subject, details } of events.filter(({ kind }) => kind === 'benchmark')) {
      const use = (uses.get(subject) ?? 0) + 1;
      uses.set(subject, use);
      remember(rounds, use === 1 ? subject : `${subject} #${use}`, () => []).push(readRound(details));
    }
    const isLate = done >= FEWEST_ROUNDS && performance.now() - started > LONGEST_MS;
    if (rounds.size === 0 || done >= member.options.perfRounds || isLate) break;
    run.setting.progress(`${member.name}, round ${done + 1}`);
    moveProgram(run, member);
    await sleep(PAUSE_MS);
    const next = await executeMain(run, member);
    if (next.failure !== undefined) return { rows: [], failure: next.failure };
    ({ events } = next);
  }
  const place = { group: run.setting.test.name, test: member.name };
  return { rows: [...rounds].map(([benchmark, all]) => ({ ...place, benchmark, ...figuresOf(all) })) };
}

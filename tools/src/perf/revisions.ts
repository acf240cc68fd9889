import { join } from 'node:path';
import { Store } from '../cache/store.js';
import { remember } from '../files/memo.js';
import { readCatalogue } from '../plan/catalogue.js';
import type { Plan, Planner } from '../plan/planner.js';
import { resultLine } from '../report/console.js';
import type { TestResult } from '../report/result.js';
import { withPrivateRuns, type PrivateRuns } from '../run/private-runs.js';
import type { RunOptions } from '../suite/run-options.js';
import type { Workspace } from '../suite/workspace.js';
import { BaseCopy } from './base-copy.js';
import { benchmarkSeries } from './benchmark-series.js';
import { fewestRounds, type Series } from './compare.js';
import { selectNames } from './selection.js';

/** Starts of a main for each round, so that its benchmarks get about as many as they do for a report. */
const BENCHMARK_ROUNDS = 15;
/** Provers round their seconds to this, so no less can be told from nothing. */
const SOLVER_RESOLUTION = 0.01;

export interface Request {
  workspace: Workspace;
  options: RunOptions;
  selection: readonly string[];
  base: string;
  rounds: number;
  say: (line: string) => void;
}

export interface Measurements {
  base: Series[];
  next: Series[];
  /** The tests that do not pass in the working tree. */
  broken: string[];
}

interface Side {
  label: string;
  planner: Planner;
  series: Map<string, Series>;
}

function seriesOf(result: TestResult, isBuild: boolean): Series[] {
  const { name, solverSeconds } = result;
  const timed = (measure: string, seconds: number): Series[] =>
    seconds > 0 ? [{ name, measure, samples: [seconds], nanosecondsPerUnit: 1e9 }] : [];
  const benchmarks = (result.benchmarks ?? []).map(benchmarkSeries);
  const programs = Object.entries(result.ran?.spent ?? {}).filter(([program]) => isBuild || program !== 'gprbuild');
  const total = programs.reduce((sum, [, seconds]) => sum + seconds, 0);
  return [
    // A group's time would be that of its rounds, whose number varies.
    ...(benchmarks.length > 0 ? benchmarks : timed('total', total)),
    ...(solverSeconds === undefined ? [] : timed('solver', Math.max(solverSeconds, SOLVER_RESOLUTION))),
  ];
}

/** Runs one test once. A stored proof would leave nothing to time, while stored objects only save compile time. */
async function measure(runs: PrivateRuns, side: Side, plan: Plan): Promise<TestResult> {
  const target = plan.entry.targets[0];
  const result = await runs.execute(plan, side.planner, target === 'test' ? runs.store : new Store(undefined));
  if (result.status !== 'PASS') return result;
  for (const found of seriesOf(result, target === 'build')) {
    const empty = (): Series => ({ ...found, samples: [], crowding: found.crowding && [] });
    const series = remember(side.series, `${found.measure} ${found.name}`, empty);
    series.samples.push(...found.samples);
    series.crowding?.push(...(found.crowding ?? []));
  }
  return result;
}

/** Runs the selected tests under the base revision and in the working tree, turn and turn about, one at a time. */
export function measureRevisions({ workspace, options, selection, base, rounds, say }: Request): Promise<Measurements> {
  return withPrivateRuns(async (runs) => {
    const copy = await BaseCopy.checkOut(workspace.root, base, join(runs.folder, 'base'));
    // Naming a report turns the timings on. Only the end of a run through Nx would write it.
    const flags = { 'perf-rounds': [String(BENCHMARK_ROUNDS)], ...options.flags, 'perf-report': ['none'] };
    const open = async (label: string, own: Workspace, sparklibSource = options.sparklibSource): Promise<Side> => ({
      label,
      planner: await runs.planner(own, { ...options, flags, sparklibSource }),
      series: new Map(),
    });
    const source = options.sparklibSource;
    const before = await open(
      base,
      copy.counterpartOf(workspace),
      typeof source === 'string' ? copy.locate(source) : source,
    );
    const after = await open('the working tree', workspace);
    const tests = [before, after].flatMap((side) =>
      readCatalogue(side.planner.libraries).flatMap((entry) => (entry.library === undefined ? [{ side, entry }] : [])),
    );
    const broken: string[] = [];
    const names = selectNames([...new Set(tests.map(({ entry }) => entry.test.name))], selection);
    // A proof has two rows.
    const enough = Math.max(rounds, fewestRounds(2 * names.size));
    for (const name of names) {
      say(`Timing ${name}`);
      let turns: { side: Side; plan: Plan }[] = [];
      for (const { side, entry } of tests)
        if (entry.test.name === name) turns.push({ side, plan: await side.planner.plan(entry) });
      for (const { side, plan } of turns) if (side === before) copy.refuseWorkingTree(plan);
      for (let round = 0; round < enough; round++) {
        // The order flips each round, so that neither side always runs on what the other warmed up.
        for (const turn of turns.reverse()) {
          const result = await measure(runs, turn.side, turn.plan);
          if (result.status === 'PASS') continue;
          say(`Not timed in ${turn.side.label}: ${resultLine(result)}`);
          if (result.failsRun && turn.side === after) broken.push(name);
          turns = turns.filter((other) => other !== turn);
        }
      }
    }
    return { base: [...before.series.values()], next: [...after.series.values()], broken };
  });
}

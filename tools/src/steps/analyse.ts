import { readFileSync } from 'node:fs';
import { basename, join, parse } from 'node:path';
import { valuesLike, type Project } from '../ada/project.js';
import { analysisReport, hasAnalysisReport } from '../baseline/normalise.js';
import { TestError, type TestFailure } from '../errors.js';
import { filesUnder } from '../files/walk.js';
import type { Ending } from '../process/run-process.js';
import { valueOf } from '../toolchain/gnatprove.js';
import { readUnitReport, type Attempt, type UnitReport } from '../toolchain/spark-report.js';
import { baselineMismatch, readBaseline, type BaselineRules } from './check-baseline.js';
import { chooseProvers } from './choose-provers.js';
import { refuseUnhashedSources } from './closure-gaps.js';
import { recordAnalysis } from './proof-findings.js';
import { failureOf, runGnatprove } from './run-gnatprove.js';
import { SourceNames } from './source-names.js';
import type { TestRun } from './test-run.js';

/** Upstream's limit for each prover. */
export const PROVER_MEMORY_MB = 2000;

export interface AnalysisRequest {
  /** The switches of each run of gnatprove. Several runs share the units out among them. */
  commands: readonly (readonly string[])[];
  /** What gnatprove says of imported units does not count. */
  ownUnitsOnly?: boolean;
  /** What gnatprove printed, if it has already run with success and its reports are in the stage. */
  printed?: string;
}

export interface Analysis {
  output: string;
  /** False when nothing was in SPARK. */
  analysed: boolean;
  /** The attempts on each unproved check. */
  unproved: Attempt[][];
  proversLeftOut: string[];
  /** Each `gnatprove.out`. */
  summaries: string[];
}

const read = (path: string): string => readFileSync(path, 'utf8');

const successWith = (text: string): Ending => ({
  exitCode: 0,
  signal: null,
  output: Buffer.from(text),
  seconds: 0,
  events: [],
});

function readReport(path: string): UnitReport {
  try {
    return readUnitReport(basename(path, '.spark'), read(path));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw new TestError(`gnatprove left its report ${basename(path)} unfinished, so a part of it was stopped.`);
  }
}

/** Runs gnatprove on a staged project and reads what it really did from its `.spark` files. */
export async function analyse(run: TestRun, project: Project, request: AnalysisRequest): Promise<Analysis> {
  const runs: { switches: readonly string[]; leftOut: string[]; ending: Ending }[] = [];
  for (const switches of request.commands) {
    const { used, leftOut } = await chooseProvers(run, switches);
    const ending =
      request.printed === undefined
        ? await runGnatprove(run, project, switches, used)
        : successWith(runs.length === 0 ? request.printed : '');
    runs.push({ switches, leftOut, ending });
  }
  const names = new SourceNames(run);
  // An imported file in another language may have the stem of one of the project's own units.
  const importedStems = request.ownUnitsOnly ? [...names.imported].map((name) => parse(name).name) : [];
  const imported = new Set(importedStems.filter((stem) => names.withStem(stem).length === 0));
  const produced = run.setting.stage.roots.flatMap((root) => filesUnder(root).map((path) => join(root, path)));
  const units = produced
    .filter((path) => /\/gnatprove\/[^/]+\.spark$/.test(path) && !imported.has(parse(path).name))
    .map(readReport);
  const printed = runs.map(({ ending }) => ending.output.toString()).join('');
  recordAnalysis(run, units, printed, names);
  const unproved = units.flatMap(({ checks }) =>
    checks.filter(({ standing }) => standing === 'unproved').map(({ attempts }) => attempts),
  );
  const proversLeftOut = runs.flatMap(({ leftOut }) => leftOut);

  refuseCrashes(unproved, (attempts) => attempts.length > 0 && attempts.every(({ outcome }) => outcome === 'crashed'));
  const ofProject = [project, ...project.aggregated].flatMap((each) => valuesLike(each, /^prove\./));
  for (const { switches, ending } of runs) {
    const failure = failureOf(run, ending, valueOf([...ofProject, ...switches], 'warnings') === 'error');
    if (failure) failAnalysis({ unproved, proversLeftOut }, failure);
  }
  refuseUnhashedSources(
    run,
    produced.filter((path) => /\/gnatprove\/.*\.ali$/.test(path)),
  );
  if (unproved.length > 0 && !/\b(low|medium|high|error)\b/.test(printed))
    throw new TestError(
      `gnatprove left ${unproved.length} checks unproved, but printed none of them. Check "switches".`,
    );
  // Whether a prover ends in time depends on the machine's load.
  if (unproved.flat().some(({ outcome }) => outcome === 'out of resources'))
    run.note('a prover ran out of time or memory, so the result may depend on the machine');
  return {
    output: runs.map(({ ending }) => run.text(ending)).join(''),
    analysed: units.some(({ analysed }) => analysed),
    unproved,
    proversLeftOut,
    summaries: produced.filter((path) => basename(path) === 'gnatprove.out').map(read),
  };
}

/** gnatprove reports a check as "might fail" when its prover merely crashed. */
function refuseCrashes(unproved: Attempt[][], spoils: (attempts: Attempt[]) => boolean): void {
  const spoilt = unproved.filter(spoils);
  if (spoilt.length === 0) return;
  const provers = new Set(spoilt.flat().flatMap(({ prover, outcome }) => (outcome === 'crashed' ? [prover] : [])));
  throw new TestError(
    `The prover ${[...provers].join(', ')} crashed or could not start, so ${spoilt.length} of the checks could not be judged. Check that it runs.`,
  );
}

/** Fails the test, unless a prover crashed on the way: then what differs may not be the code's fault. */
export function failAnalysis(
  { unproved, proversLeftOut }: Pick<Analysis, 'unproved' | 'proversLeftOut'>,
  failure: TestFailure,
): never {
  refuseCrashes(unproved, (attempts) =>
    attempts.some(({ prover, outcome }) => outcome === 'crashed' && !proversLeftOut.includes(prover)),
  );
  throw failure;
}

export function requireAnalysed({ analysed }: Analysis): void {
  if (analysed) return;
  throw new TestError(
    'gnatprove analysed nothing, so nothing is proved. Turn SPARK_Mode on, or check the units named in "switches".',
  );
}

/** Compares output that includes an analysis. */
export async function checkAnalysis(
  run: TestRun,
  analysis: Analysis,
  output: string,
  rules: BaselineRules,
): Promise<void> {
  requireAnalysed(analysis);
  let compared = output;
  if (rules.style === 'proof' && hasAnalysisReport(readBaseline(run) ?? '')) {
    const report = analysis.summaries.length === 1 ? analysisReport(analysis.summaries[0] ?? '') : '';
    if (report === '')
      throw new TestError('The baseline has an analysis report, but gnatprove did not write exactly one.');
    compared = `${output}\n${report}`;
  }
  const mismatch = await baselineMismatch(run, compared, rules);
  if (mismatch) failAnalysis(analysis, mismatch);
}

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Project } from '../ada/project.js';
import { analysisReport, hasAnalysisReport } from '../baseline/normalise.js';
import { TestError } from '../errors.js';
import { filesUnder } from '../files/walk.js';
import type { Ending } from '../process/run-process.js';
import {
  fitProvers,
  fitSwitch,
  gnatprove,
  proverName,
  refusedSwitch,
  type FittedProvers,
} from '../toolchain/gnatprove.js';
import { readUnitReport, type Attempt } from '../toolchain/spark-report.js';
import { projectArgs, searchPathArgs, searchPathEnvironment } from './build-project.js';
import { baselineMismatch, readBaseline, type BaselineRules } from './check-baseline.js';
import { refuseMissedSource, refuseUnhashedSources } from './closure-gaps.js';
import { addSolverTime, recordProof } from './proof-findings.js';
import type { TestRun } from './test-run.js';

/** Upstream's limit for each prover. */
export const PROVER_MEMORY_MB = 2000;

/** Upstream passes these, but no public release has them. They only quieten messages that those releases lack too. */
const OPTIONAL_SWITCHES = ['--debug-disable-prover-feedback', '--debug-no-cache-output'];
const refused = new Set<string>();

export interface Analysis {
  output: string;
  /** False when nothing was in SPARK. */
  analysed: boolean;
  /** The attempts on each unproved check. */
  unproved: Attempt[][];
  provers: FittedProvers;
  /** Each `gnatprove.out`. */
  summaries: string[];
}

/** Fits the `--prover` list that is in force to the run's choice and to what is installed. */
export async function chooseProvers(run: TestRun, switches: readonly string[]): Promise<FittedProvers> {
  const { tools, options, libraries } = run.setting;
  const { facts } = await tools.require(gnatprove);
  const listed = switches
    .findLast((given) => given.startsWith('--prover='))
    ?.slice('--prover='.length)
    .split(',');
  if (!listed) return { used: [], leftOut: [] };
  const chosen = (options.provers ?? libraries.workspace.provers)?.map(proverName);
  const absent = chosen ? fitProvers(chosen, facts).leftOut : [];
  if (absent.length > 0)
    throw new TestError(
      `The chosen prover ${absent.join(', ')} is not installed. gnatprove has: ${facts.provers.join(', ')}.`,
    );
  const fitted = fitProvers(listed, facts);
  const used = chosen ? fitted.used.filter((name) => chosen.includes(proverName(name))) : fitted.used;
  if (used.length === 0) {
    throw new TestError(
      `The test needs one of the provers ${listed.join(', ')}, but gnatprove may use only: ${(chosen ?? facts.provers).join(', ') || 'none'}.`,
    );
  }
  if (!chosen && fitted.leftOut.length > 0) {
    note(run, `provers left out, as they are not installed: ${fitted.leftOut.join(', ')}`);
    run.unfitToRecord =
      `${fitted.leftOut.join(', ')} had to be left out, so other machines would get another result. ` +
      `To record it all the same, choose the provers: --provers=${used.join(',')}`;
  }
  return { used, leftOut: listed.filter((name) => !used.includes(name)) };
}

function note({ findings: { notes } }: TestRun, text: string): void {
  if (!notes.includes(text)) notes.push(text);
}

async function runFitted(run: TestRun, args: readonly string[]): Promise<Ending> {
  const { path, digest } = await run.setting.tools.require(gnatprove);
  for (;;) {
    const leftOut = args.filter((given) => refused.has(digest + given));
    const ending = await run.exec(
      path,
      args.filter((given) => !leftOut.includes(given)),
      { anyStatus: true, env: searchPathEnvironment(run) },
    );
    const unknown = ending.exitCode === 0 ? undefined : refusedSwitch(ending.output.toString());
    if (unknown === undefined) {
      if (leftOut.length > 0) note(run, `switches left out, as this gnatprove lacks them: ${leftOut.join(' ')}`);
      return ending;
    }
    if (!OPTIONAL_SWITCHES.includes(unknown) || leftOut.includes(unknown)) {
      throw new TestError(
        `This gnatprove does not have the switch ${unknown}. Use a release that has it, or change the test.`,
      );
    }
    refused.add(digest + unknown);
  }
}

function explainFailure(output: string): void {
  if (output.includes('XML corrupted'))
    throw new TestError('A recorded session is damaged. Make it again with update-session-test.');
  if (/prover not installed or not configured|was selected, but it is not installed/.test(output)) {
    throw new TestError('gnatprove does not have one of the provers named in --prover.');
  }
}

/** Runs gnatprove on a staged project and reads what it really did from its `.spark` files. */
export async function analyse(run: TestRun, project: Project, switches: readonly string[]): Promise<Analysis> {
  const { tools, stage } = run.setting;
  const { facts } = await tools.require(gnatprove);
  const provers = await chooseProvers(run, switches);
  const inForce = switches.findLastIndex((given) => given.startsWith('--prover='));
  const fitted = switches.flatMap((given, index) => {
    if (given.startsWith('--prover=')) return index === inForce ? [`--prover=${provers.used.join(',')}`] : [];
    return fitSwitch(given, facts);
  });
  const ending = await runFitted(run, [
    ...projectArgs(run, project),
    ...searchPathArgs(run),
    ...stage.scenarioArgs,
    ...fitted,
  ]);
  if (ending.exitCode !== 0) {
    refuseMissedSource(run, ending);
    explainFailure(ending.output.toString());
  }
  const produced = stage.roots.flatMap((root) => filesUnder(root).map((path) => join(root, path)));
  const read = (path: string): string => readFileSync(path, 'utf8');
  const units = produced
    .filter((path) => /\/gnatprove\/[^/]+\.spark$/.test(path))
    .map((path) => ({ name: basename(path, '.spark'), ...readUnitReport(read(path)) }));
  const counts = units.map(({ name, checks, unproved }) => ({ name, checks, unproved: unproved.length }));
  recordProof(run, counts, ending.output.toString());
  for (const { attempts } of units) addSolverTime(run, attempts);
  const analysis: Omit<Analysis, 'output'> = {
    analysed: units.some(({ analysed }) => analysed),
    unproved: units.flatMap(({ unproved }) => unproved),
    provers,
    summaries: produced.filter((path) => basename(path) === 'gnatprove.out').map(read),
  };
  refuseCrashes(analysis, (attempts) => attempts.length > 0 && attempts.every(({ outcome }) => outcome === 'crashed'));
  run.requireSuccess(ending);
  refuseUnhashedSources(
    run,
    produced.filter((path) => /\/gnatprove\/.*\.ali$/.test(path)),
  );
  if (analysis.unproved.length > 0 && !/\b(low|medium|high|error)\b/.test(ending.output.toString())) {
    throw new TestError(
      `gnatprove left ${analysis.unproved.length} checks unproved, but printed none of them. Check "switches".`,
    );
  }
  // Whether a prover ends in time depends on the machine's load.
  if (analysis.unproved.flat().some(({ outcome }) => outcome === 'out of resources'))
    run.findings.notes.push('a prover ran out of time or memory, so the result may depend on the machine');
  return { ...analysis, output: run.text(ending) };
}

/** gnatprove reports a check as "might fail" when its prover merely crashed. */
function refuseCrashes({ unproved }: Pick<Analysis, 'unproved'>, spoils: (attempts: Attempt[]) => boolean): void {
  const spoilt = unproved.filter(spoils);
  if (spoilt.length === 0) return;
  const provers = new Set(spoilt.flat().flatMap(({ prover, outcome }) => (outcome === 'crashed' ? [prover] : [])));
  throw new TestError(
    `The prover ${[...provers].join(', ')} crashed or could not start, so ${spoilt.length} of the checks could not be judged. Check that it runs.`,
  );
}

/** Compares output that includes an analysis. A difference is not the code's fault if a prover crashed on the way. */
export async function checkAnalysis(
  run: TestRun,
  analysis: Analysis,
  output: string,
  rules: BaselineRules,
): Promise<void> {
  if (!analysis.analysed) {
    throw new TestError(
      'gnatprove analysed nothing, so nothing is proved. Turn SPARK_Mode on, or check the units named in "switches".',
    );
  }
  let compared = output;
  if (rules.style === 'proof' && hasAnalysisReport(readBaseline(run) ?? '')) {
    const report = analysis.summaries.length === 1 ? analysisReport(analysis.summaries[0] ?? '') : '';
    if (report === '')
      throw new TestError('The baseline has an analysis report, but gnatprove did not write exactly one.');
    compared = `${output}\n${report}`;
  }
  const mismatch = await baselineMismatch(run, compared, rules);
  if (!mismatch) return;
  const { leftOut } = analysis.provers;
  refuseCrashes(analysis, (attempts) =>
    attempts.some(({ prover, outcome }) => outcome === 'crashed' && !leftOut.includes(prover)),
  );
  throw mismatch;
}

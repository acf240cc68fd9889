import { checkMessagesIn, messageLine, oneEachOf, type CheckMessage } from '../baseline/check-messages.js';
import { withoutFeedback } from '../baseline/normalise.js';
import { remember } from '../files/memo.js';
import type { Gap, ProofDetails, ProvedChecks } from '../report/assurance.js';
import type { UnitReport } from '../toolchain/spark-report.js';
import { readBaseline } from './check-baseline.js';
import { gapsIn } from './proof-gaps.js';
import { SourceNames } from './source-names.js';
import type { TestRun } from './test-run.js';

const lineOf = (message: CheckMessage): string => withoutFeedback(messageLine(message));

const countOf = (gaps: readonly Gap[], wanted: Gap['standing']): number =>
  gaps.filter(({ standing }) => standing === wanted).length;

/** Records a proof with the paths of the user's own files. An unproved check is new if the baseline lacks its message. */
export function recordProof(run: TestRun, { subprograms, gaps }: ProofDetails, names = new SourceNames(run)): void {
  const isKnown = oneEachOf(checkMessagesIn(readBaseline(run) ?? '').map(lineOf));
  run.findings.proof = {
    subprograms,
    gaps: gaps.map((gap) => ({
      ...gap,
      file: names.pathOf(gap.file),
      isNew: gap.standing === 'unproved' && !isKnown(lineOf(gap)),
    })),
  };
  const proved = subprograms.reduce((sum, each) => sum + each.proved, 0);
  const unproved = countOf(gaps, 'unproved');
  run.findings.counts = { checks: proved + countOf(gaps, 'justified') + unproved, unproved };
}

function provedIn({ name: unit, checks, declarations }: UnitReport, names: SourceNames): ProvedChecks[] {
  const entries = new Map<string, ProvedChecks>();
  const entryOf = (subprogram: string): ProvedChecks =>
    remember(entries, subprogram, () => ({ unit, subprogram, proved: 0 }));
  for (const { entity, file, leftOut } of declarations) if (leftOut === undefined && names.isOwn(file)) entryOf(entity);
  for (const { entity, standing } of checks) entryOf(entity).proved += Number(standing === 'proved');
  if (entries.size === 0) entryOf('');
  return [...entries.values()];
}

/** Records what gnatprove's reports and messages say. */
export function recordAnalysis(run: TestRun, units: readonly UnitReport[], output: string, names: SourceNames): void {
  const gaps = gapsIn(units, checkMessagesIn(output), names);
  recordProof(run, { subprograms: units.flatMap((unit) => provedIn(unit, names)), gaps }, names);
  for (const standing of ['justified', 'assumed', 'not_analysed'] as const)
    run.findings.counts[standing] = countOf(gaps, standing);
  for (const { checks } of units) for (const { attempts } of checks) addSolverTime(run, attempts);
}

export function addSolverTime({ findings }: TestRun, attempts: readonly { seconds: number }[]): void {
  for (const { seconds } of attempts) findings.solverSeconds = (findings.solverSeconds ?? 0) + seconds;
}

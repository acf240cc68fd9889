import type { DetailTable } from '../../report/result.js';
import { callText, caseText, type CallStep, type Step } from './cases/steps.js';
import { FIRST_CASES, stoppingStep, VERDICTS, type JudgedCase, type CaseVerdict } from './judge-cases.js';
import type { OutlinedTrace } from './outline.js';

const MAX_ROWS_FOR_A_VERDICT = 2000;
const MAX_CELL = 400;
const MAX_KINDS_OF_FAILURE = 5;

export type RunCase = Exclude<JudgedCase, { verdict: 'filtered' }>;

export function shortText(steps: readonly Step[]): string {
  const text = caseText(steps.slice(0, MAX_CELL));
  return text.length > MAX_CELL ? `${text.slice(0, MAX_CELL)}...` : text;
}

/** Where and why a case stopped. */
export function stopOf({ steps, outcome }: RunCase): string {
  const step = steps[stoppingStep(steps, outcome)] as CallStep | undefined;
  const outside = outcome.calls === 0 ? 'in "declare"' : 'after the last call';
  return `${step ? `at call ${outcome.calls}, ${callText(step)}` : outside}: ${outcome.message}`;
}

/** What the functions returned. */
export function resultsOf({ outcome }: RunCase): string {
  return outcome.values.flatMap((value) => value.trim().replaceAll(/\s+/g, ' ') || []).join('; ');
}

/** The verdicts of one trace, and a bounded sample of its cases. */
export class TraceTally {
  readonly counts: Record<CaseVerdict, number> = { passed: 0, failed: 0, inconclusive: 0, filtered: 0 };
  /** The first case to fail with each message. */
  readonly failures = new Map<string, RunCase>();
  /** Whether a case passed that is more than skips. */
  hasPassedCall = false;
  private readonly rows: DetailTable['rows'] = [];
  private readonly quota: number;

  /** The traces of a test share one limit on rows. */
  constructor(
    readonly trace: OutlinedTrace,
    traces: number,
  ) {
    this.quota = Math.min(FIRST_CASES, Math.ceil(MAX_ROWS_FOR_A_VERDICT / traces));
  }

  get judged(): number {
    return VERDICTS.reduce((sum, verdict) => sum + this.counts[verdict], 0);
  }

  add(judged: JudgedCase): void {
    const { number, steps, verdict } = judged;
    if (verdict === 'failed' && this.failures.size < MAX_KINDS_OF_FAILURE && !this.failures.has(judged.outcome.message))
      this.failures.set(judged.outcome.message, judged);
    this.hasPassedCall ||= verdict === 'passed' && steps.some(({ kind }) => kind === 'call');
    if (++this.counts[verdict] > this.quota) return;
    const [results, reason] =
      verdict === 'filtered'
        ? ['', `by case ${judged.by}`]
        : [resultsOf(judged), verdict === 'passed' ? '' : stopOf(judged)];
    this.rows.push({
      verdict,
      cells: [String(number), shortText(steps), results.slice(0, MAX_CELL), reason.slice(0, MAX_CELL)],
    });
  }

  table(): DetailTable {
    const { name, place } = this.trace;
    const sample = this.rows.length < this.judged ? `: the first ${this.quota} cases of each verdict` : '';
    return { title: `${name} (${place})${sample}`, columns: ['Case', 'Calls', 'Results', 'Reason'], rows: this.rows };
  }
}

export function summaryTable(tallies: readonly TraceTally[]): DetailTable {
  return {
    title: 'Traces',
    columns: ['Trace', 'Place', 'Cases', 'Selected', 'Passed', 'Failed', 'Inconclusive', 'Filtered'],
    rows: tallies.map(({ trace: { name, place, space, selection }, counts, hasPassedCall }) => ({
      verdict: counts.failed > 0 ? 'failed' : hasPassedCall ? 'passed' : 'inconclusive',
      cells: [name, place, space.count, selection.size, ...VERDICTS.map((verdict) => counts[verdict])].map(String),
    })),
  };
}

import type { DetailTable } from '../../../report/result.js';
import { textTable } from '../../../report/text-table.js';
import { SIDES } from '../operations/operation.js';
import { isUndecidedVerdict, type Result } from '../oracles/result.js';
import { describeRun, type Disagreement } from './disagreements.js';

const MAX_ROWS = 500;
const MAX_CELL = 400;
const BUCKETS = 10;

const clip = (text: string): string => (text.length > MAX_CELL ? `${text.slice(0, MAX_CELL)} ...` : text);
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);

export function countsOf(results: readonly Result[]): Record<'agree' | 'disagree' | 'undecided', number> {
  const disagree = results.filter(({ verdict }) => verdict === 'disagree').length;
  const undecided = results.filter(({ verdict }) => isUndecidedVerdict(verdict)).length;
  return { agree: results.length - disagree - undecided, disagree, undecided };
}

export function disagreementTable(disagreements: readonly Disagreement[]): DetailTable {
  return {
    title: 'Disagreements, shrunk',
    columns: ['Number', 'Program', 'Inputs', 'Subject', 'Reference'],
    rows: disagreements.map(({ number, run }) => ({
      verdict: 'disagree',
      cells: [String(number), ...Object.values(describeRun(run)).map(clip)],
    })),
  };
}

/** About ten rows, of about equal counts. Programs of one size share a row. */
export function sizeTable(results: readonly Result[]): DetailTable {
  const sizeOf = ({ program }: Result): number => program?.size ?? 0;
  const sorted = results.filter(({ program }) => program).sort((a, b) => sizeOf(a) - sizeOf(b));
  const buckets: Result[][] = [];
  for (const result of sorted) {
    const last = buckets.at(-1);
    if (last && (last.length < sorted.length / BUCKETS || sizeOf(last.at(-1) as Result) === sizeOf(result)))
      last.push(result);
    else buckets.push([result]);
  }
  const isSymbolic = sorted.some(({ symbolic }) => symbolic);
  const rows = buckets.map((bucket) => {
    const sizes = bucket.map(sizeOf);
    const evaluated = bucket.flatMap(({ symbolic }) => symbolic ?? []);
    const spread = (values: number[]): string =>
      `${mean(values).toFixed(0)}/${values.reduce((a, b) => Math.max(a, b), 0).toFixed(0)}`;
    const effort = [
      evaluated.filter(({ queries }) => queries > 0).length,
      ...SIDES.map((side) => spread(evaluated.map((each) => each[side].terms))),
      spread(evaluated.map(({ milliseconds }) => milliseconds)),
    ];
    const range = [...new Set([sizes[0], sizes.at(-1)])].join('-');
    return {
      cells: [range, bucket.length, ...Object.values(countsOf(bucket)), ...(isSymbolic ? effort : [])].map(String),
    };
  });
  const effortColumns = isSymbolic ? ['Asked Z3', 'Subject terms', 'Reference terms', 'ms'] : [];
  return {
    title: `Programs by size${isSymbolic ? ' (terms and time: mean/largest)' : ''}`,
    columns: ['Nodes', 'Programs', 'Agree', 'Disagree', 'Undecided', ...effortColumns],
    rows,
  };
}

/** Those that disagree come first, then the undecided. */
export function programTable(results: readonly Result[]): DetailTable {
  const rank = ({ verdict }: Result): number => (verdict === 'disagree' ? 0 : isUndecidedVerdict(verdict) ? 1 : 2);
  const shown = [...results.entries()].sort(([, a], [, b]) => rank(a) - rank(b)).slice(0, MAX_ROWS);
  return {
    title:
      shown.length < results.length ? `Programs (${shown.length} of ${results.length}: the log has all)` : 'Programs',
    columns: ['Number', 'Program', 'Result', 'Samples alike'],
    rows: shown.map(([index, { text, verdict, reason, samples }]) => ({
      verdict,
      cells: [String(index + 1), clip(text), verdict + (reason ? `: ${reason}` : ''), String(samples)],
    })),
  };
}

export function asText({ title, columns, rows }: DetailTable): string[] {
  const lines = textTable([columns, ...rows.map(({ cells }) => cells)], () => true);
  return [title, ...lines.map((line) => `  ${line}`)];
}

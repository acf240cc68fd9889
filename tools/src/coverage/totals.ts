import type { Merged, MergedFile, Tally } from './merge.js';
import type { Method } from './model.js';

export const MEASURES = ['lines', 'statements', 'decisions', 'conditions'] as const;
export type Measure = (typeof MEASURES)[number];

/** Counted as gnatcov does: an exempted obligation is only that, whether it was covered or not. */
export interface Totals {
  total: number;
  covered: number;
  /** Decisions that took one outcome of the two. */
  partial: number;
  missed: number;
  /** What gnatcov could not instrument. It lowers the percentage, as what was missed does. */
  undetermined: number;
  exempted: number;
}

export function measuresOf({ backEnd, level }: Method): Measure[] {
  if (backEnd === 'gcov') return ['lines'];
  return MEASURES.slice(1, { stmt: 2, 'stmt+decision': 3, 'stmt+mcdc': 4 }[level]);
}

/** The two outcomes of each decision. */
export function decisionsOf({ tallies }: MergedFile): [Tally, Tally][] {
  return tallies.flatMap((tally, index) => {
    const other = tallies[index + 1];
    return tally.kind === 'true' && other ? [[tally, other]] : [];
  });
}

function obligationsOf(file: MergedFile, measure: Measure): [Tally, ...Tally[]][] {
  if (measure === 'decisions') return decisionsOf(file);
  return file.tallies.flatMap((tally) => (`${tally.kind}s` === measure ? [[tally]] : []));
}

export function totalsOf(files: readonly MergedFile[], measure: Measure): Totals {
  const totals = { total: 0, covered: 0, partial: 0, missed: 0, undetermined: 0, exempted: 0 };
  for (const file of files) {
    for (const parts of obligationsOf(file, measure)) {
      const hit = parts.filter(({ hits }) => hits > 0).length;
      const unmet = parts[0].isUndetermined ? 'undetermined' : 'missed';
      const state = hit === parts.length ? 'covered' : hit > 0 ? 'partial' : unmet;
      totals[file.exempt.has(parts[0].line) ? 'exempted' : state]++;
      totals.total++;
    }
  }
  return totals;
}

/** Of what is not exempted, if there is any. */
export function percentOf({ covered, total, exempted }: Totals): number | undefined {
  return total > exempted ? (100 * covered) / (total - exempted) : undefined;
}

/** Rounded down, so that 100% means all. */
export function showPercent(totals: Totals): string {
  const percent = percentOf(totals);
  return percent === undefined ? '-' : `${(Math.floor(percent * 10 + 1e-9) / 10).toFixed(1)}%`;
}

export function showFraction({ covered, total, undetermined, exempted }: Totals): string {
  const notes = [
    undetermined > 0 ? `${undetermined} not instrumented` : [],
    exempted > 0 ? `+${exempted} exempted` : [],
  ].flat();
  return `${covered}/${total - exempted}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

/** For each test, how many lines, statements and outcomes no other test covers, or else how many conditions need it. */
export function ownCoverage({ files, tests }: Merged): number[] {
  const alone = new Map<bigint, number>();
  for (const { kind, tests: bits } of files.flatMap(({ tallies }) => tallies))
    if (kind !== 'condition' && (bits & (bits - 1n)) === 0n) alone.set(bits, (alone.get(bits) ?? 0) + 1);
  return tests.map(({ pairsNeedingIt = 0 }, index) => alone.get(1n << BigInt(index)) ?? pairsNeedingIt);
}

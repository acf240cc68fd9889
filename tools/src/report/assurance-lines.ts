import {
  gapEntriesOf,
  hasGap,
  sortedSubprograms,
  subprogramsOf,
  totalOf,
  type GapEntry,
  type ProofTest,
  type SubprogramRow,
} from './assurance-tally.js';
import { explanationsOf, placeText, STANDING_TITLES, standingText, tallyText } from './assurance-words.js';
import { STANDINGS } from './assurance.js';
import { textTable } from './text-table.js';

const MOST_ROWS = 10;
const MOST_CHARACTERS = 300;

/** A counterexample can run to pages, and a line break in a reason could pass for a line of ours. */
function shortLine(text: string): string {
  const line = text.replaceAll(/\s+/g, ' ').trim();
  return line.length > MOST_CHARACTERS ? `${line.slice(0, MOST_CHARACTERS)}...` : line;
}

const leftOut = ({ length }: readonly unknown[]): string[] =>
  length > MOST_ROWS ? [`  and ${(length - MOST_ROWS).toLocaleString('en')} more, in report.html`] : [];

function gapTable(rows: readonly SubprogramRow<ProofTest>[]): string[] {
  if (rows.length === 0) return [];
  const head = ['Unit', 'Subprogram', ...STANDINGS.map((standing) => STANDING_TITLES[standing]), 'New', 'Test'];
  const body = rows.slice(0, MOST_ROWS).map(({ unit, subprogram, tally, test }) => {
    const figures = [...STANDINGS.map((standing) => tally[standing]), tally.new];
    return [unit, subprogram, ...figures.map((figure) => String(figure || '')), test.name].map(
      (cell) => shortLine(cell) || '-',
    );
  });
  return [...textTable([head, ...body]).map((line) => `  ${line}`), ...leftOut(rows)];
}

function entryLines({ gap, tests: [test, ...others], isError }: GapEntry<ProofTest>): string[] {
  const tests = `${test.name}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  const head = `${placeText(gap)}: ${standingText(gap.standing)} in ${gap.subprogram || gap.unit}`;
  return [
    `  ${shortLine(`${head} (${tests}${isError ? '' : ', not failing the run'})`)}`,
    ...[gap.message, ...explanationsOf(gap)].map((text) => `    ${shortLine(text)}`),
  ];
}

/** The totals of a run's proofs, the subprograms with gaps, and the new entries. Nothing for a run with no proof. */
export function assuranceLines(results: readonly ProofTest[]): string[] {
  const proofs = results.filter(({ proof }) => proof);
  if (proofs.length === 0) return [];
  const rows = proofs.flatMap(subprogramsOf);
  const fresh = gapEntriesOf(proofs).filter(({ gap }) => gap.isNew);
  return [
    `Proof in ${proofs.length} ${proofs.length === 1 ? 'test' : 'tests'}: ${tallyText(totalOf(rows))}.`,
    ...gapTable(sortedSubprograms(rows.filter(({ tally }) => hasGap(tally)))),
    ...(fresh.length > 0 ? ['New, and not in the baseline:'] : []),
    ...fresh.slice(0, MOST_ROWS).flatMap(entryLines),
    ...leftOut(fresh),
  ];
}

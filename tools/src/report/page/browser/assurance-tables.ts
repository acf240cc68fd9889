import {
  sortedSubprograms,
  standingOf,
  type GapEntry,
  type SubprogramRow,
  type UnitRow,
} from '../../assurance-tally.js';
import { explanationsOf, placeText, STANDING_TITLES, standingText } from '../../assurance-words.js';
import { STANDINGS } from '../../assurance.js';
import type { PageTest } from '../page-data.js';
import { toneOfTally } from './assurance-tones.js';
import { button, element, paged, pagedTable, tableHead, tableRow, verdictLabel, type Child } from './dom.js';

/** Where it is given, rows have a column that leads to their test. */
export type GoTo = ((test: PageTest) => void) | undefined;

/** With more subprograms than this, units start folded. */
const MOST_UNFOLDED = 60;

function testCell(test: PageTest, others: number, goTo: GoTo): Child[] {
  if (!goTo) return [];
  const link = button({ class: 'link' }, test.name, () => goTo(test));
  return [element('span', {}, link, others > 0 && ` and ${others} more`)];
}

function tallyCells({ tally, test }: Pick<SubprogramRow<PageTest>, 'tally' | 'test'>): Child[] {
  const standing = standingOf(tally);
  const tone = toneOfTally(tally, test.failsRun);
  return [
    verdictLabel(standing ? standingText(standing) : 'no check', tone),
    ...STANDINGS.map((each) => (tally[each] > 0 ? tally[each].toLocaleString('en') : '')),
    tally.new > 0 && verdictLabel(tally.new.toLocaleString('en'), tone),
  ];
}

/** A unit's row, and under it those of its subprograms, which are built when it is first unfolded. */
function unitRows(unit: UnitRow<PageTest>, isUnfolded: boolean, goTo: GoTo): Node {
  const subprograms = element('tbody', { class: 'subprograms', hidden: '' });
  const foot = element('tbody', { class: 'foot', hidden: '' });
  const rowOf = (row: SubprogramRow<PageTest>): Node =>
    tableRow([row.subprogram || '(no subprogram)', ...tallyCells(row), ...(goTo ? [''] : [])]);
  const toggle = (): void => {
    if (!subprograms.hasChildNodes())
      foot.append(tableRow([paged(subprograms, sortedSubprograms(unit.subprograms), rowOf)]));
    subprograms.hidden = foot.hidden = !subprograms.hidden;
    name.ariaExpanded = String(!subprograms.hidden);
  };
  const name = button({ class: 'fold', 'aria-expanded': 'false' }, unit.unit, toggle);
  const canUnfold = unit.subprograms.some(({ subprogram }) => subprogram);
  if (canUnfold && isUnfolded) toggle();
  const head = tableRow([canUnfold ? name : unit.unit, ...tallyCells(unit), ...testCell(unit.test, 0, goTo)]);
  const rows = new DocumentFragment();
  rows.append(element('tbody', { class: 'unit' }, head), subprograms, foot);
  return rows;
}

export function unitTable(units: readonly UnitRow<PageTest>[], goTo: GoTo): HTMLElement {
  const titles = STANDINGS.map((standing) => STANDING_TITLES[standing]);
  const table = element('table', {}, tableHead(['Name', 'Standing', ...titles, 'New', ...(goTo ? ['Test'] : [])]));
  const isUnfolded = units.reduce((sum, { subprograms }) => sum + subprograms.length, 0) <= MOST_UNFOLDED;
  const more = paged(table, units, (unit) => unitRows(unit, isUnfolded, goTo));
  return element('div', { class: 'scroll' }, table, more);
}

export function entryTable(entries: readonly GapEntry<PageTest>[], goTo: GoTo): HTMLElement {
  const columns = ['Standing', 'Where', 'What', ...(goTo ? ['Test'] : [])];
  return pagedTable(columns, entries, ({ gap, tests, isError }) => [
    verdictLabel(standingText(gap.standing), isError ? 'bad' : 'odd'),
    element(
      'div',
      {},
      element('div', {}, gap.subprogram || gap.unit),
      element('div', { class: 'faint' }, placeText(gap)),
    ),
    element('div', {}, gap.message, ...explanationsOf(gap).map((text) => element('div', { class: 'why' }, text))),
    ...testCell(tests[0], tests.length - 1, goTo),
  ]);
}

import { gapEntriesOf, GAP_STANDINGS, totalOf, unitsOf } from '../../assurance-tally.js';
import { standingText, tallyText } from '../../assurance-words.js';
import type { Standing } from '../../assurance.js';
import type { PageTest } from '../page-data.js';
import { entryTable, unitTable, type GoTo } from './assurance-tables.js';
import { tallyOfTest, toneOfProofs } from './assurance-tones.js';
import { counted, element, verdictChips, verdictLabel, type Child } from './dom.js';

/** The totals of these proofs, in one line. */
export function assuranceLine(tests: readonly PageTest[]): HTMLElement {
  const total = totalOf(tests.map((test) => ({ tally: tallyOfTest(test) })));
  const text = `${tallyText(total)}${total.new > 0 ? ` · ${total.new.toLocaleString('en')} new` : ''}`;
  return element(
    'p',
    { class: 'totals' },
    `Proof in ${counted(tests.length, 'test')}: `,
    verdictLabel(text, toneOfProofs(tests)),
  );
}

/** What these proofs assure: the new entries, the units with their subprograms, and the known entries. */
export function assuranceView(tests: readonly PageTest[], goTo?: GoTo): HTMLElement {
  const units = unitsOf(tests);
  const entries = gapEntriesOf(tests);
  const chosen = new Set<string>();
  const search = element('input', { type: 'search', 'aria-label': 'subprogram', placeholder: 'Unit or subprogram' });
  const tables = element('div');

  const show = (): void => {
    const text = search.value.toLowerCase();
    const standings: Standing[] = GAP_STANDINGS.filter((standing) => chosen.has(standingText(standing)));
    const matches = (
      { unit, subprogram }: { unit: string; subprogram: string },
      has: (standing: Standing) => boolean,
    ): boolean =>
      (standings.length === 0 || standings.some(has)) && `${unit}\n${subprogram}`.toLowerCase().includes(text);
    // A unit keeps its whole tally, so that no filter makes it look proved.
    const shownUnits = units
      .map((unit) => ({
        ...unit,
        subprograms: unit.subprograms.filter((row) => matches(row, (standing) => row.tally[standing] > 0)),
      }))
      .filter(({ subprograms }) => subprograms.length > 0);
    const shownEntries = entries.filter(({ gap }) => matches(gap, (standing) => gap.standing === standing));
    const section = (name: string, title: string, content: Child): HTMLElement[] =>
      content ? [element('section', { class: name }, element('h2', {}, title), content)] : [];
    const entrySection = (name: string, title: string, isNew: boolean): HTMLElement[] => {
      const members = shownEntries.filter(({ gap }) => gap.isNew === isNew);
      return section(name, title, members.length > 0 && entryTable(members, goTo));
    };
    tables.replaceChildren(
      ...entrySection('new', 'New, and not in the baseline', true),
      ...section(
        'units',
        'Units and subprograms',
        shownUnits.length > 0 ? unitTable(shownUnits, goTo) : element('p', { class: 'faint' }, 'None.'),
      ),
      ...entrySection('known', 'Known', false),
    );
  };
  search.addEventListener('input', show);
  show();

  const total = totalOf(units);
  const counts = GAP_STANDINGS.flatMap((standing): [string, number][] =>
    total[standing] > 0 ? [[standingText(standing), total[standing]]] : [],
  );
  const filters = element(
    'div',
    { class: 'controls' },
    counts.length > 0 && verdictChips(counts, chosen, show, () => 'odd'),
    search,
  );
  return element('div', { class: 'assurance' }, assuranceLine(tests), filters, tables);
}

import type { PageTest } from '../page-data.js';
import { button, counted, element, pagedTable, verdictLabel, type Child } from './dom.js';

/** The checks of these tests by unit, then those not proved. With `goTo`, each row leads to its test. */
export function proofTables(tests: readonly PageTest[], goTo?: (test: PageTest) => void): HTMLElement[] {
  const units = tests
    .flatMap(
      (test) =>
        test.proof?.subprograms.map(({ unit, subprogram, proved }) => {
          const unproved =
            test.proof?.gaps.filter((gap) => gap.unit === unit && gap.subprogram === subprogram).length ?? 0;
          return { name: unit, checks: proved + unproved, unproved, test };
        }) ?? [],
    )
    .sort((a, b) => b.unproved - a.unproved || Number(!a.checks) - Number(!b.checks) || a.name.localeCompare(b.name));
  const open = tests.flatMap((test) => test.proof?.gaps.map((check) => ({ ...check, test })) ?? []);
  const testColumns = goTo ? ['Test', 'Status'] : [];
  const testCells = (test: PageTest): Child[] =>
    goTo ? [button({ class: 'link' }, test.name, () => goTo(test)), verdictLabel(test.status)] : [];
  const total = units.reduce((sum, { checks }) => sum + checks, 0);
  const proved = units.reduce((sum, { checks, unproved }) => sum + checks - unproved, 0);
  const byUnit = element(
    'section',
    { class: 'units' },
    element('h2', {}, `${proved.toLocaleString('en')} of ${counted(total, 'check')} proved`),
    pagedTable(['Unit', 'Proved', 'Unproved', '', ...testColumns], units, ({ name, checks, unproved, test }) => [
      name,
      String(checks - unproved),
      unproved > 0 ? element('span', { class: 'verdict', 'data-tone': 'bad' }, String(unproved)) : '0',
      checks > 0 && element('meter', { max: String(checks), value: String(checks - unproved) }),
      ...testCells(test),
    ]),
  );
  const byCheck = element(
    'section',
    { class: 'unproved' },
    element('h2', {}, 'Unproved checks'),
    pagedTable(['Place', 'Standing', 'Message', ...testColumns], open, (check) => [
      `${check.file}:${check.line}:${check.column}`,
      check.standing,
      check.message,
      ...testCells(check.test),
    ]),
  );
  return [...(units.length > 0 ? [byUnit] : []), ...(open.length > 0 ? [byCheck] : [])];
}

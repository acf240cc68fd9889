import { tallyText } from '../../assurance-words.js';
import { STANDINGS } from '../../assurance.js';
import type { DetailTable, Routine } from '../../result.js';
import { routinePlace } from '../../routines.js';
import type { PageTest } from '../page-data.js';
import { tallyOfTest, toneOfTest } from './assurance-tones.js';
import { assuranceView } from './assurance-view.js';
import { duration, element, groupBy, paged, pagedTable, verdictChips, verdictLabel, type Child } from './dom.js';

const DIFF_TONES: Record<string, string | undefined> = { '+': 'good', '-': 'bad', '@': 'plain' };

function diffView(diff: string): HTMLElement {
  const view = element('pre', { class: 'diff' });
  for (const line of diff.split(/(?<=\n)/)) {
    const tone = DIFF_TONES[line.charAt(0)];
    view.append(tone ? element('span', { 'data-tone': tone }, line) : line);
  }
  return view;
}

function detailTable({ title, columns, rows }: DetailTable): HTMLElement {
  const verdicts = [...groupBy(rows, ({ verdict }) => verdict)].flatMap(([verdict, members]): [string, number][] =>
    verdict === undefined ? [] : [[verdict, members.length]],
  );
  const hasVerdicts = verdicts.length > 0;
  const chosen = new Set<string>();
  const holder = element('div');
  const show = (): void =>
    holder.replaceChildren(
      pagedTable(
        hasVerdicts ? ['Verdict', ...columns] : columns,
        rows.filter(({ verdict = '' }) => chosen.size === 0 || chosen.has(verdict)),
        ({ verdict = '', cells }) => (hasVerdicts ? [verdictLabel(verdict), ...cells] : cells),
      ),
    );
  show();
  return element('section', {}, element('h2', {}, title), verdictChips(verdicts, chosen, show), holder);
}

function routineTable(routines: readonly Routine[]): HTMLElement {
  const rows = routines.map((routine) => ({
    verdict: routine.verdict,
    cells: [routine.name, routinePlace(routine), routine.message, duration(routine.seconds)],
  }));
  return detailTable({ title: 'Routines', columns: ['Routine', 'Place', 'Message', 'Time'], rows });
}

function countsOf(test: PageTest): string {
  if (test.proof) {
    const tally = tallyOfTest(test);
    return tallyText(
      tally,
      STANDINGS.filter((standing) => standing === 'proved' || tally[standing] > 0),
    );
  }
  return Object.entries(test.counts)
    .map(([name, count]) => `${count} ${name.replaceAll('_', ' ')}`)
    .join(', ');
}

function evidenceOf(test: PageTest): HTMLElement {
  const { folder, message, notes, diff, output, log, routines, tables = [], shard, ran } = test;
  const titled = (title: string, content: Child): Child[] => (content ? [element('h2', {}, title), content] : []);
  const spent = Object.entries(ran?.spent ?? {}).map(([program, seconds]) => `${program} ${duration(seconds)}`);
  const facts = [
    folder,
    shard && `shard ${shard}`,
    !test.proof && countsOf(test),
    ...spent,
    ran?.keptIn && `kept in ${ran.keptIn}`,
  ];
  return element(
    'div',
    { class: 'evidence' },
    element('p', { class: 'faint' }, facts.filter(Boolean).join(' · ')),
    ...[message, ...notes].map((text) => element('p', { class: 'message' }, text)),
    ...titled('Diff', diff && diffView(diff)),
    ...(routines ? [routineTable(routines)] : titled('Output', output && element('pre', {}, output))),
    ...tables.map(detailTable),
    test.proof && assuranceView([test]),
    ...titled('Log', log && element('pre', { class: 'log' }, log)),
  );
}

/** The evidence is built when the row is first opened. */
function testRow(test: PageTest, isOpen: boolean): HTMLElement {
  const { status, name, message, driver, seconds, cached } = test;
  const summary = element(
    'summary',
    {},
    verdictLabel(status, toneOfTest(test)),
    element(
      'span',
      {},
      element('span', { class: 'name' }, name),
      element('span', { class: 'faint' }, message.slice(0, 300) || countsOf(test)),
    ),
    element('span', { class: 'faint' }, driver),
    element('span', { class: 'faint' }, [cached && 'cached', seconds && duration(seconds)].filter(Boolean).join(' · ')),
  );
  const row = element('details', { class: 'test' }, summary);
  row.addEventListener('toggle', () => row.append(evidenceOf(test)), { once: true });
  row.open = isOpen;
  return row;
}

export function testList(tests: readonly PageTest[]): HTMLElement[] {
  if (tests.length === 0) return [element('p', { class: 'faint' }, 'No test matches.')];
  const list = element('div');
  return [list, paged(list, tests, (test) => testRow(test, tests.length === 1))];
}

import type { PageData, PageTest } from '../page-data.js';
import { isEmptyProof } from './assurance-tones.js';
import { assuranceLine, assuranceView } from './assurance-view.js';
import { button, counted, element, verdictChips } from './dom.js';
import { testList } from './test-list.js';
import { timeline } from './timeline.js';

const run = JSON.parse(document.getElementById('data')?.textContent ?? '') as PageData;

const ORDERS: Record<string, (a: PageTest, b: PageTest) => number> = {
  'Failures first': (a, b) => Number(b.failsRun) - Number(a.failsRun),
  'Slowest first': (a, b) => b.seconds - a.seconds,
  'By name': () => 0,
};

/** The filters live in the address, so a view can be linked to, and Back undoes a jump to a test. */
const readFilters = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

function setFilter(name: string, value: string): void {
  const filters = readFilters();
  filters.delete('test');
  if (value) filters.set(name, value);
  else filters.delete(name);
  history.replaceState(null, '', `#${filters.toString()}`);
  showMatching();
}

function jumpTo({ name }: PageTest): void {
  location.hash = new URLSearchParams({ test: name }).toString();
}

function matchingTests(filters: URLSearchParams): PageTest[] {
  const statuses = filters.get('status')?.split(',');
  const text = filters.get('search')?.toLowerCase() ?? '';
  const allows = (filter: string, value: string): boolean => (filters.get(filter) ?? value) === value;
  return run.tests
    .filter(
      ({ name, status, driver, group, message }) =>
        (statuses?.includes(status) ?? true) &&
        allows('test', name) &&
        allows('driver', driver) &&
        allows('group', group) &&
        `${name}\n${message}`.toLowerCase().includes(text),
    )
    .sort(ORDERS[filters.get('order') ?? 'Failures first']);
}

const controls = element('div', { class: 'controls' });
const matching = element('main');

function showMatching(): void {
  const filters = readFilters();
  const tests = matchingTests(filters);
  const proofs = tests.filter(({ proof }) => proof);
  const showsProofs = filters.get('view') === 'proofs' && proofs.length > 0;
  const isAll = tests.length === run.tests.length;
  const tab = (view: string, label: string): HTMLElement =>
    button({ 'aria-pressed': String(showsProofs === (view === 'proofs')) }, label, () => setFilter('view', view));
  const tabs = element(
    'nav',
    {},
    tab('', `${isAll ? '' : `${tests.length.toLocaleString('en')} of `}${counted(run.tests.length, 'test')}`),
    proofs.length > 0 && tab('proofs', 'Assurance'),
    !isAll && button({ class: 'link' }, 'Clear filters', () => (location.hash = '')),
  );
  matching.replaceChildren(tabs, ...(showsProofs ? [assuranceView(proofs, jumpTo)] : testList(tests)));
}

function chooser(name: string, first: string, values: string[]): HTMLElement {
  const select = element('select', { 'aria-label': name }, element('option', { value: '' }, first));
  for (const value of [...new Set(values)].filter(Boolean).sort()) select.append(element('option', { value }, value));
  select.value = readFilters().get(name) ?? '';
  select.addEventListener('change', () => setFilter(name, select.value));
  return select;
}

function showAll(): void {
  const filters = readFilters();
  const statuses = new Set(filters.get('status')?.split(','));
  const counts = run.statuses
    .map((status): [string, number] => [status, run.tests.filter((test) => test.status === status).length])
    .filter(([, count]) => count > 0);
  const search = element('input', { type: 'search', 'aria-label': 'search', placeholder: 'Name or message' });
  search.value = filters.get('search') ?? '';
  search.addEventListener('input', () => setFilter('search', search.value));
  const valuesOf = (field: 'driver' | 'group'): string[] => run.tests.map((test) => test[field]);
  const [usualOrder = '', ...otherOrders] = Object.keys(ORDERS);
  controls.replaceChildren(
    verdictChips(counts, statuses, () => setFilter('status', [...statuses].join(','))),
    search,
    chooser('driver', 'All drivers', valuesOf('driver')),
    chooser('group', 'All groups', valuesOf('group')),
    chooser('order', usualOrder, otherOrders),
  );
  showMatching();
}

/** Green only when something was checked and nothing is wrong. */
function headline(): [text: string, tone: string] {
  const failed = run.tests.filter(({ failsRun }) => failsRun).length;
  const checked = run.tests.filter(({ status }) => status !== 'SKIP').length;
  const all = counted(run.tests.length, 'test');
  if (failed > 0) return [`Failed: ${failed.toLocaleString('en')} of ${all}`, 'bad'];
  if (run.problems.length > 0) return ['The run failed', 'bad'];
  if (checked === 0) return ['Nothing was checked', 'plain'];
  if (run.tests.every((test) => test.status === 'SKIP' || isEmptyProof(test))) return ['No check was proved', 'plain'];
  const skipped = run.tests.length - checked;
  return [`No failure in ${counted(checked, 'test')}${skipped > 0 ? `, ${skipped} skipped` : ''}`, 'good'];
}

/** The last remark says how much came from the cache. The others can be many, so they are folded under it. */
function remarks(): HTMLElement {
  const others = run.remarks.slice(0, -1).map((remark) => element('p', {}, remark));
  const last = run.remarks.at(-1) ?? '';
  if (others.length === 0) return element('p', { class: 'faint' }, last);
  const summary = element('summary', {}, `${last} ${counted(others.length, 'note')} on what was left out or changed.`);
  return element('details', { class: 'faint' }, summary, ...others);
}

const allProofs = run.tests.filter(({ proof }) => proof);
const [verdict, verdictTone] = headline();
document.title = `${verdict} · ${run.workspace}`;
document.body.append(
  element(
    'header',
    {},
    element('h1', { 'data-tone': verdictTone }, verdict),
    element('p', { class: 'faint' }, run.workspace),
    ...run.problems.map((problem) => element('p', { class: 'problem' }, problem)),
    allProofs.length > 0 && assuranceLine(allProofs),
    remarks(),
    timeline(run.tests, jumpTo),
  ),
  controls,
  matching,
);
addEventListener('hashchange', showAll);
showAll();

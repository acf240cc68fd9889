import type { PageTest } from '../page-data.js';
import { toneOfTest } from './assurance-tones.js';
import { counted, duration, element, groupBy } from './dom.js';

const LANE_PX = 20;
const CHART_PX = 240;

/** Times are in seconds since the first test of the same shard started. */
interface Span {
  test: PageTest;
  start: number;
  /** One for each core that the test held. */
  lanes: number[];
}

/** Gives each test the lowest lanes that are free when it starts. */
function spansOf(tests: readonly PageTest[]): Span[] {
  const ran = tests
    .flatMap((test) => (test.ran ? [{ test, ...test.ran }] : []))
    .sort((a, b) => a.startedAt - b.startedAt);
  const freeAt: number[] = [];
  return ran.map(({ test, startedAt, cores }) => {
    const lanes: number[] = [];
    for (let lane = 0; lanes.length < cores; lane++) if ((freeAt[lane] ?? 0) <= startedAt) lanes.push(lane);
    for (const lane of lanes) freeAt[lane] = startedAt + Math.round(test.seconds * 1000);
    return { test, lanes, start: (startedAt - (ran[0]?.startedAt ?? 0)) / 1000 };
  });
}

const endOf = (spans: readonly Span[]): number =>
  spans.reduce((end, { start, test }) => Math.max(end, start + test.seconds), 0.001);

function chartOf(label: string, spans: readonly Span[], scale: number, goTo: (test: PageTest) => void): HTMLElement[] {
  const cores = spans.reduce((most, { lanes }) => Math.max(most, (lanes.at(-1) ?? 0) + 1), 1);
  const height = Math.min(LANE_PX, CHART_PX / cores);
  const chart = element('div', { class: 'lanes', style: `height: ${cores * height}px` });
  for (const { test, start, lanes } of spans) {
    const share = test.seconds / scale;
    for (const lane of lanes) {
      const attributes = {
        class: share < 0.004 ? 'thin' : '',
        'data-tone': toneOfTest(test),
        title: `${test.status} ${test.name}: ${duration(test.seconds)} on ${counted(lanes.length, 'core')}`,
        style: `left: ${(100 * start) / scale}%; width: ${100 * share}%; top: ${lane * height}px; height: ${height}px`,
      };
      const bar = element('div', attributes, share > 0.04 && height === LANE_PX && test.name);
      bar.addEventListener('click', () => goTo(test));
      chart.append(bar);
    }
  }
  const held = spans.reduce((sum, { test, lanes }) => sum + test.seconds * lanes.length, 0);
  const use = Math.round((100 * held) / (cores * endOf(spans)));
  const caption = `${label}${counted(spans.length, 'test')} ran in ${duration(endOf(spans))}, holding ${use}% of ${counted(cores, 'core')}`;
  return [element('p', { class: 'faint' }, caption), chart];
}

/** A row for each core and a bar for each test that ran. Shards share the scale, but not a clock. */
export function timeline(tests: readonly PageTest[], goTo: (test: PageTest) => void): HTMLElement | undefined {
  const shards = [...groupBy(tests, ({ shard = 0 }) => shard)]
    .sort(([a], [b]) => a - b)
    .map(([shard, members]) => ({ label: shard ? `Shard ${shard}: ` : '', spans: spansOf(members) }))
    .filter(({ spans }) => spans.length > 0);
  if (shards.length === 0) return undefined;
  const scale = endOf(shards.flatMap(({ spans }) => spans));
  const ticks = [1, 2, 3, 4].map((tick) => element('span', {}, duration((scale * tick) / 4)));
  return element(
    'section',
    { class: 'timeline' },
    element('h2', {}, 'Core use'),
    ...shards.flatMap(({ label, spans }) => chartOf(label, spans, scale, goTo)),
    element('div', { class: 'axis faint' }, ...ticks),
  );
}

import { hasBrowser, openBrowser } from '../support/browser.js';
import { gap, MIXED_PROOFS, proofResult, reportsOf, result } from './results.js';

const ran = (startedAt, seconds, cores = 1) => ({ seconds, ran: { startedAt: startedAt * 1000, cores } });
const cases = Array.from({ length: 450 }, (_, index) => ({
  verdict: index % 150 === 0 ? 'failed' : 'passed',
  cells: [`Push (${index})`],
}));
const RUN = [
  { ...proofResult('proofs/stack', 'PASS', { 'stacks Stacks.Push': 3 }), ...ran(100, 2, 2) },
  result('unit/cached', 'PASS', { cached: true, seconds: 9 }),
  result('unit/trace', 'PASS', {
    driver: 'trace',
    tables: [{ title: 'swap', columns: ['Calls'], rows: cases }],
    ...ran(102, 1),
  }),
  result('unit/wrong', 'FAIL', { message: 'unexpected output', diff: '-one\n+two\n', log: '$ ./test', ...ran(102, 2) }),
];

(hasBrowser ? describe : describe.skip)('the page of a run', () => {
  let browser;
  let opened;
  beforeAll(async () => (browser = await openBrowser()));
  afterAll(() => browser.close());
  afterEach(async () => {
    await opened.page.close();
    expect(opened.problems).toEqual([]);
  });

  async function open(results, facts) {
    opened = await browser.open(reportsOf(results, facts)('report.html'));
    return opened.page;
  }
  const texts = (selector) => opened.page.locator(selector).allTextContents();
  const names = () => texts('.test .name');
  const press = (text) => opened.page.locator(`button:text-is("${text}")`).click();

  test('lists failures first, and filters by status, driver, group and text', async () => {
    const page = await open(RUN);
    expect(await texts('h1')).toEqual(['Failed: 1 of 4 tests']);
    expect(await names()).toEqual(['unit__wrong', 'proofs__stack', 'unit__cached', 'unit__trace']);
    await press('PASS 3');
    expect(await names()).toEqual(['proofs__stack', 'unit__cached', 'unit__trace']);
    await page.selectOption('[aria-label=group]', 'unit');
    expect(await names()).toEqual(['unit__cached', 'unit__trace']);
    await page.selectOption('[aria-label=driver]', 'exec');
    await page.reload();
    expect(await names()).toEqual(['unit__cached']);
    await press('Clear filters');
    await page.waitForSelector('button:text-is("4 tests")');
    await page.selectOption('[aria-label=order]', 'Slowest first');
    expect((await names())[0]).toBe('unit__cached');
    await page.fill('[aria-label=search]', 'UNEXPECTED');
    expect(await names()).toEqual(['unit__wrong']);
    expect(await page.textContent('.diff [data-tone=good]')).toBe('+two\n');
    expect(await page.textContent('.log')).toBe('$ ./test');
  });

  test("shows a driver's tables by verdict, and the use of cores", async () => {
    const page = await open(RUN);
    await page.click('.name:text-is("unit__trace")');
    await press('Show more (250 left)');
    expect(await page.locator('tbody tr').count()).toBe(400);
    await press('failed 3');
    expect(await texts('tbody tr')).toEqual(['failedPush (0)', 'failedPush (150)', 'failedPush (300)']);

    expect(await texts('.timeline p')).toEqual(['3 tests ran in 4.00 s, holding 88% of 2 cores']);
    const bars = await page.$$eval('.lanes div', (all) => all.map(({ style }) => [style.top, style.left, style.width]));
    expect(bars).toEqual([
      ['0px', '0%', '50%'],
      ['20px', '0%', '50%'],
      ['0px', '50%', '25%'],
      ['20px', '50%', '50%'],
    ]);
    await page.click('.lanes [data-tone=bad]');
    await page.waitForSelector('.diff');
    expect(await names()).toEqual(['unit__wrong']);
  });

  test.each([
    [[result('t')], ['Shard 2/3 is missing.'], 'The run failed', 'bad'],
    [[result('t', 'SKIP')], [], 'Nothing was checked', 'plain'],
    [[proofResult('t', 'PASS', { types: 0 }), result('u', 'SKIP')], [], 'No check was proved', 'plain'],
    [[result('t'), result('u', 'SKIP')], [], 'No failure in 1 test, 1 skipped', 'good'],
  ])('is green only when something was checked and nothing is wrong: %#', async (results, problems, text, tone) => {
    await open(results, { problems });
    expect(await texts(`h1[data-tone=${tone}]`)).toEqual([text]);
    expect(await texts('.problem')).toEqual(problems);
  });

  test('shows markup in results as text', async () => {
    const text = '</script><!--<script><img src=x onerror="throw 1">$&\u2028';
    const tables = [{ title: text, columns: [text], rows: [{ verdict: text, cells: [text] }] }];
    const fields = { name: text, driver: text, message: text, log: text, diff: text, output: text, tables };
    const page = await open([result('t', 'FAIL', { ...fields, ...ran(0, 1) })], { problems: [text] });
    await page.waitForSelector('.log');
    expect(new Set(await texts('.name, .message, .problem, pre, td, .lanes div'))).toEqual(new Set([text]));
    expect(await page.locator('img').count()).toBe(0);
  });

  describe('shows what the proofs assure', () => {
    /** The cells of each row that can be seen, with the tone of its first label. */
    const rows = (section) =>
      opened.page
        .locator(`${section} tbody tr:visible`)
        .evaluateAll((all) =>
          all.map((row) =>
            [row.querySelector('.verdict')?.dataset.tone, ...[...row.cells].map((cell) => cell.innerText)].join('|'),
          ),
        );
    const rowNames = async () => (await rows('.units')).map((row) => row.split('|')[1]);

    test('for the run: by unit and subprogram, with new entries apart from known ones', async () => {
      const page = await open(MIXED_PROOFS);
      expect(await texts('header .totals [data-tone=bad]')).toEqual([
        '15 proved, 1 justified, 1 assumed, 1 unproved, 1 not analysed · 1 new',
      ]);
      await press('Assurance');
      expect(await rows('.units')).toEqual([
        'bad|stacks|unproved|10|1|1|1||1|stacks',
        'bad|Stacks.Push|unproved|3|||1||1|',
        'odd|Stacks.Top|assumed|4||1||||',
        'odd|Stacks.Pop|justified|2|1|||||',
        'good|Stacks.Size|proved|1||||||',
        'odd|io|not analysed|||||1||stacks',
        'odd|IO.Dump|not analysed|||||1||',
        'good|queues|proved|5||||||queues',
        'good|Queues.Put|proved|5||||||',
        'plain|types|no check|||||||queues',
      ]);
      expect(await rows('.new')).toEqual([
        'bad|unproved|Stacks.Push\nsrc/stacks.adb:7:3|medium: range check might fail\nCounterexample: Size = 101|stacks',
      ]);
      expect(await texts('.known [data-tone=odd]')).toEqual(['justified', 'assumed', 'not analysed']);
      expect(await texts('.known .why')).toEqual(['Reason: Never empty', 'Reason: By the hardware']);

      await press('assumed 1');
      expect(await rowNames()).toEqual(['stacks', 'Stacks.Top']);
      expect(await texts('.new .verdict, .known .verdict')).toEqual(['assumed']);
      await press('assumed 1');
      await page.fill('[aria-label=subprogram]', 'SIZE');
      expect(await rows('.units')).toEqual([
        'bad|stacks|unproved|10|1|1|1||1|stacks',
        'good|Stacks.Size|proved|1||||||',
      ]);
    });

    test('for one test', async () => {
      const page = await open(MIXED_PROOFS);
      await press('Assurance');
      await page.click('.units .link:text-is("queues")');
      await page.waitForSelector('.evidence .units');
      expect(await texts('.evidence .totals [data-tone=good]')).toEqual([
        '5 proved, 0 justified, 0 assumed, 0 unproved, 0 not analysed',
      ]);
      expect(await rowNames()).toEqual(['queues', 'Queues.Put', 'types']);
    });

    test.each([
      ['no check', proofResult('t', 'PASS', { types: 0 })],
      ['no unit', proofResult('t', 'PASS', {})],
      ['no body analysed', proofResult('t', 'PASS', {}, [gap({ standing: 'not_analysed' })])],
    ])('with nothing green for a proof with %s', async (_, proof) => {
      const page = await open([{ ...proof, ...ran(0, 1) }]);
      await page.waitForSelector('.evidence .units');
      expect(await texts('.test summary .name + .faint')).toEqual([expect.stringMatching(/^no check/)]);
      expect(await texts('[data-tone=good]:not(.chips *)')).toEqual([]);
    });

    test('with totals that are not green for a proof that could not be judged', async () => {
      await open([MIXED_PROOFS[0], proofResult('t', 'ERROR', { a: 1 })]);
      expect(await texts('header .totals [data-tone=odd]')).toEqual([expect.stringMatching(/^6 proved/)]);
    });

    test('with markup as text', async () => {
      const text = '</script><img src=x>';
      const fields = { unit: text, subprogram: text, file: text, message: text, reason: text, counterexample: text };
      const page = await open([proofResult('t', 'PASS', {}, [gap(fields)])]);
      await page.waitForSelector('.known');
      expect(await texts('.why')).toEqual([`Reason: ${text}`, `Counterexample: ${text}`]);
      expect(await page.locator('img').count()).toBe(0);
    });

    test('in a small page for 10,000 subprograms, any of which can be found', async () => {
      const indices = [...Array(10_000).keys()];
      const proved = Object.fromEntries(indices.map((index) => [`u${index < 500 ? 0 : index % 400} P${index}`, 1]));
      const gaps = indices.slice(0, 500).map((index) => gap({ unit: 'u0', subprogram: `P${index}` }));
      const page = await open([proofResult('t', 'PASS', proved, gaps)]);
      await press('Assurance');
      expect(await page.locator('main *').count()).toBeLessThan(8000);
      await press('u0');
      await page.click('.foot .more');
      expect(await page.locator('.subprograms tr').count()).toBe(400);
      await page.fill('[aria-label=subprogram]', 'P9999');
      expect(await rowNames()).toEqual(['u399', 'P9999']);
    });
  });

  test('stays small with 4,000 tests, and finds any of them', async () => {
    const many = Array.from({ length: 4000 }, (_, index) =>
      result(`g${index % 20}/t${index}`, index === 3999 ? 'FAIL' : 'PASS', {
        log: `log of ${index}\n`.repeat(100),
        ...ran(Math.floor(index / 8), 1),
      }),
    );
    const page = await open(many);
    expect(await names()).toHaveLength(200);
    expect((await names())[0]).toBe('g19__t3999');
    expect(await page.locator('main *').count()).toBeLessThan(2000);
    expect(await texts('.timeline p')).toEqual(['4,000 tests ran in 8 min 20 s, holding 100% of 8 cores']);
    await page.fill('[aria-label=search]', 't3210');
    expect(await page.textContent('.log')).toContain('log of 3210');
  });
});

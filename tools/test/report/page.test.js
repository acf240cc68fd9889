import { hasBrowser, openBrowser } from '../support/browser.js';
import { gap, reportsOf, result } from './results.js';

const ran = (startedAt, seconds, cores = 1) => ({ seconds, ran: { startedAt: startedAt * 1000, cores } });
const cases = Array.from({ length: 450 }, (_, index) => ({
  verdict: index % 150 === 0 ? 'failed' : 'passed',
  cells: [`Push (${index})`],
}));
const subprograms = [
  { unit: 'queues', subprogram: 'Queues.Put', proved: 5 },
  { unit: 'stacks', subprogram: 'Stacks.Push', proved: 3 },
];
const RUN = [
  result('proofs/stack', 'PASS', { driver: 'proof', proof: { subprograms, gaps: [gap()] }, ...ran(100, 2, 2) }),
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

  test("shows a driver's tables by verdict, checks by unit and the use of cores", async () => {
    const page = await open(RUN);
    await page.click('.name:text-is("unit__trace")');
    await press('Show more (250 left)');
    expect(await page.locator('tbody tr').count()).toBe(400);
    await press('failed 3');
    expect(await texts('tbody tr')).toEqual(['failedPush (0)', 'failedPush (150)', 'failedPush (300)']);

    await press('Checks by unit');
    expect(await texts('.units h2')).toEqual(['8 of 9 checks proved']);
    expect(await texts('.units tbody tr')).toEqual(['stacks31proofs__stackPASS', 'queues50proofs__stackPASS']);
    expect((await texts('.unproved td')).slice(0, 3)).toEqual([
      'src/stacks.adb:7:3',
      'unproved',
      'medium: range check might fail',
    ]);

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

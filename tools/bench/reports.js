// What the reports of a run cost, and how quick the page is. Usage: node tools/bench/reports.js [tests]
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { plainResult } from '#src/report/result.js';
import { hasBrowser, openBrowser } from '../test/support/browser.js';

const count = Number(process.argv[2] ?? 1000);
const root = mkdtempSync(join(tmpdir(), 'nx-ada-bench-'));
const results = Array.from({ length: count }, (_, index) => {
  const test = { name: `g${index % 20}__t${index}`, folder: `tests/g${index % 20}/t${index}`, driver: 'exec', key: '' };
  return {
    ...plainResult(test, index % 100 === 0 ? 'FAIL' : 'PASS', ''),
    log: '$ gprbuild -q -P test.gpr -XMODE=debug -j1\n'.repeat(12),
    seconds: 1,
    ran: { startedAt: Math.floor(index / 8) * 1000, cores: 1, spent: {} },
  };
});

const before = process.cpuUsage();
const { writeReports } = await import('#src/report/write-reports.js');
writeReports(root, results, { root, problems: [], stamp: { madeAt: new Date().toISOString() } });
const { user, system } = process.cpuUsage(before);
const file = join(root, 'report.html');
console.log(`${count} tests: ${((user + system) / 1000).toFixed(0)} CPU ms to load the writers and write four files`);
console.log(`report.html: ${(statSync(file).size / 1e6).toFixed(1)} MB`);

if (hasBrowser) {
  const browser = await openBrowser();
  const { page } = await browser.open(file);
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const busy = async () => {
    await page.evaluate('new Promise((done) => requestAnimationFrame(() => setTimeout(done)))');
    const { metrics } = await session.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value * 1000;
  };
  await page.reload();
  const loaded = await busy();
  await page.evaluate('document.querySelector(".chips button").click()');
  console.log(`Chromium: ${loaded.toFixed(0)} CPU ms to open, ${((await busy()) - loaded).toFixed(0)} to filter`);
  await browser.close();
}
rmSync(root, { recursive: true });

import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';

const executablePath = spawnSync('sh', ['-c', 'command -v chromium'], {
  encoding: 'utf8',
}).stdout.trim();

/** Tests of pages skip themselves on a machine without Chromium. */
export const hasBrowser = executablePath !== '';

/**
 * Starts headless Chromium, which costs a CPU second or two: share one in a
 * test file, and `close()` it in `afterAll`.
 */
export async function openBrowser() {
  const { chromium } = await import('playwright-core');
  const browser = await chromium.launch({ executablePath });
  return {
    /**
     * Opens an HTML file. `problems` collects script errors and requests for
     * anything but local files, which are refused.
     */
    async open(file, options = {}) {
      const page = await browser.newPage(options);
      const problems = [];
      page.on('pageerror', (error) => problems.push(error.message));
      page.on('console', (message) => {
        if (message.type() === 'error') problems.push(message.text());
      });
      await page.route(/^(?!file:)/, (route) => {
        problems.push(`requested ${route.request().url()}`);
        return route.abort();
      });
      await page.goto(pathToFileURL(file).href);
      return { page, problems };
    },
    close: () => browser.close(),
  };
}

import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packageRoot } from '../../files/paths.js';
import { noteLines } from '../console.js';
import { STATUSES, type TestResult } from '../result.js';
import { groupOf, type RunFacts } from '../run-report.js';
import type { PageData } from './page-data.js';
import { dataElement, htmlPage } from './shell.js';
import { STYLE } from './style.js';

/** The build bundles it from browser/main.ts. */
const SCRIPT = join(packageRoot, 'dist/report/page/script.js');

/** One file that needs no network. Results are in it only as JSON, which the script shows as text. */
export function runPage(results: readonly TestResult[], { root, problems, stamp }: RunFacts): string {
  const data: PageData = {
    workspace: basename(root),
    statuses: STATUSES,
    problems,
    remarks: noteLines(results),
    tests: results.map((result) => ({ ...result, group: groupOf(result) })),
  };
  return htmlPage({
    title: 'nx-ada run',
    stamp,
    head: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<style>${STYLE}</style>`,
    body: `<noscript>This page needs JavaScript. The same results are in results.json and junit.xml.</noscript>
${dataElement('data', data)}
<script type="module">${readFileSync(SCRIPT, 'utf8')}</script>`,
  });
}

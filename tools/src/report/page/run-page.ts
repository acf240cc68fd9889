import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { packageRoot } from '../../files/paths.js';
import { noteLines } from '../console.js';
import { STATUSES, type TestResult } from '../result.js';
import { groupOf, type RunFacts } from '../run-report.js';
import type { PageData } from './page-data.js';
import { STYLE } from './style.js';

/** The modules of the script, each after those that it imports. They share one scope in the page. */
const MODULES = [
  'files/memo',
  ...['assurance', 'assurance-tally', 'assurance-words'].map((name) => `report/${name}`),
  ...['dom', 'assurance-tones', 'assurance-tables', 'assurance-view', 'test-list', 'timeline', 'main'].map(
    (name) => `report/page/browser/${name}`,
  ),
];

function pageScript(): string {
  return MODULES.map((name) => readFileSync(join(packageRoot, 'dist', `${name}.js`), 'utf8'))
    .join('\n')
    .replaceAll(/^(import .*|\/\/# sourceMappingURL=.*)$/gm, '');
}

/** One file that needs no network. Results are in it only as JSON, which the script shows as text. */
export function runPage(results: readonly TestResult[], { root, problems }: RunFacts): string {
  const data: PageData = {
    workspace: basename(root),
    writtenAt: Date.now(),
    statuses: STATUSES,
    problems,
    remarks: noteLines(results),
    tests: results.map((result) => ({ ...result, group: groupOf(result) })),
  };
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>nx-ada run</title>
<style>${STYLE}</style>
<body>
<noscript>This page needs JavaScript. The same results are in results.json and junit.xml.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll('<', '\\u003c')}</script>
<script type="module">${pageScript()}</script>
</body>
</html>
`;
}

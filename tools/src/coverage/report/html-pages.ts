import { escape } from 'html-escaper';
import { htmlPage } from '../../report/page/shell.js';
import type { Stamp } from '../../report/stamp.js';
import type { Merged, MergedFile } from '../merge.js';
import { measuresOf, ownCoverage, percentOf, showFraction, showPercent, totalsOf } from '../totals.js';
import { lineMarks, type LineMark } from './line-marks.js';
import { explainMethod } from './terminal.js';

export type StampedCoverage = Merged & { stamp: Stamp };

const NAMED_TESTS = 3;
/** The signs are gnatcov's, so that colour is not the only cue. */
const STATES: Record<LineMark['state'], { sign: string; style: string }> = {
  covered: { sign: '+', style: 'cline-yes' },
  partial: { sign: '!', style: 'cline-partial' },
  missed: { sign: '-', style: 'cline-no' },
  undetermined: { sign: '?', style: 'cline-undetermined' },
  exempted: { sign: '#', style: 'cline-exempted' },
};

const row = (tag: 'th' | 'td', cells: readonly string[]): string =>
  `<tr>${cells.map((cell) => `<${tag}>${cell}</${tag}>`).join('')}</tr>`;

function partialNotice({ problems }: Merged): string {
  if (problems.length === 0) return '';
  const items = problems.map((problem) => `<li>${escape(problem)}</li>`).join('');
  return `<div class="partial-report" role="alert"><p><b>This report is partial.</b></p><ul>${items}</ul></div>`;
}

/** `top` leads from the page to the report's folder. */
function page(merged: StampedCoverage, top: string, title: string, body: readonly string[]): string {
  const opening = [`<h1>${escape(title)}</h1>`, partialNotice(merged), `<p>${escape(explainMethod(merged))}</p>`];
  return htmlPage({
    title,
    stamp: merged.stamp,
    head: `<link rel="stylesheet" href="${top}report.css">\n<script src="${top}report.js"></script>`,
    body: [...opening, ...body].join('\n'),
  });
}

/** A row of totals, but for its title. */
function totalsCells(merged: Merged, files: readonly MergedFile[]): string[] {
  return measuresOf(merged).map((measure) => {
    const totals = totalsOf(files, measure);
    const percent = percentOf(totals);
    const bar = `<span class="bar${percent === undefined ? ' empty' : ''}"><span style="width:${Math.floor(percent ?? 0)}%"></span></span>`;
    return `${bar}<b>${showPercent(totals)}</b> ${showFraction(totals)}`;
  });
}

function table(headings: readonly string[], rows: readonly string[][]): string {
  return `<table class="list">\n${[row('th', ['', ...headings]), ...rows.map((cells) => row('td', cells))].join('\n')}\n</table>`;
}

function testsTable(merged: Merged): string {
  const own = ownCoverage(merged);
  const unit = { gcov: 'lines', gnatcov: merged.level === 'stmt' ? 'statements' : 'statements and outcomes' }[
    merged.backEnd
  ];
  const rows = merged.tests.map(({ name, status, isMeasured, pairsNeedingIt }, at) => {
    const adds = pairsNeedingIt ? `none, but MC/DC needs it for ${pairsNeedingIt} of the conditions` : own[at];
    return [escape(name), status, isMeasured ? String(adds || 'adds no coverage of its own') : 'not measured'];
  });
  return table(['status', `${unit} that only it covers`], rows);
}

/** `pages` gives the path of each file's page in the report. */
export function indexPage(merged: StampedCoverage, pages: ReadonlyMap<MergedFile, string>): string {
  const links = merged.files.map((file) => {
    const href = pages.get(file)?.split('/').map(encodeURIComponent).join('/') ?? '';
    return [`<a href="${escape(href)}">${escape(file.path)}</a>`, ...totalsCells(merged, [file])];
  });
  return page(merged, '', 'Coverage report', [
    table(measuresOf(merged), [['<strong>All files</strong>', ...totalsCells(merged, merged.files)], ...links]),
    '<h2>Tests</h2>',
    testsTable(merged),
  ]);
}

function testsCell({ tests }: Merged, bits: bigint): string {
  const names: string[] = [];
  const digits = bits.toString(2);
  let count = 0;
  for (let at = digits.length - 1; at >= 0; at--)
    if (digits[at] === '1' && count++ < NAMED_TESTS) names.push(escape(tests[digits.length - 1 - at]?.name ?? ''));
  const more =
    count > NAMED_TESTS ? ` <button data-tests="${bits.toString(16)}">+${count - NAMED_TESTS} more</button>` : '';
  return names.join(', ') + more;
}

/** Returns what makes the page of one file. Every page shows the overall totals, which are summed up only once. */
export function sourcePages(merged: StampedCoverage): (file: MergedFile, top: string) => string {
  const overall = totalsCells(merged, merged.files);
  return (file, top) => sourcePage(merged, file, top, overall);
}

function sourcePage(merged: StampedCoverage, file: MergedFile, top: string, overall: readonly string[]): string {
  const marks = lineMarks(file);
  const lines = file.text.replace(/\r?\n$/, '').split(/\r\n?|\n/);
  const rows = lines.map((text, index) => {
    const number = index + 1;
    const mark = marks.get(number);
    const { sign = '', style } = mark ? STATES[mark.state] : {};
    const gaps = mark?.gaps.map((gap) => `<span class="gap">${gap}</span>`).join('') ?? '';
    return (
      `<tr id="L${number}"${mark ? ` class="${style ?? ''}" title="${mark.state}"` : ''}><td><a href="#L${number}">${number}</a></td>` +
      `<td>${sign}</td><td class="code">${escape(text)}${gaps}</td><td class="tests">${mark ? testsCell(merged, mark.tests) : ''}</td></tr>`
    );
  });
  const shown = Object.entries(STATES).filter(
    ([state]) => merged.backEnd === 'gnatcov' || /covered|missed/.test(state),
  );
  const legend = shown.map(([state, { sign, style }]) => `<span class="${style}">${sign} ${state}</span>`);
  return page(merged, top, file.path, [
    table(measuresOf(merged), [
      [`<a href="${top}index.html">All files</a>`, ...overall],
      ['This file', ...totalsCells(merged, [file])],
    ]),
    `<p class="legend">${legend.join(' ')} Beside each line are the tests that cover it.</p>`,
    `<table class="source">\n${rows.join('\n')}\n</table>`,
  ]);
}

import { textTable } from '../../report/text-table.js';
import type { Merged, MergedFile } from '../merge.js';
import { nameOfMethod, type Method } from '../model.js';
import { measuresOf, ownCoverage, showFraction, showPercent, totalsOf } from '../totals.js';

const GNATCOV_MEASURES = {
  stmt: 'statements and declarations that ran',
  'stmt+decision': 'statements that ran, and decisions that were both true and false',
  'stmt+mcdc': 'statements that ran, decisions that were both true and false, and conditions shown to be independent',
};

/** Which back end made a report, and what it measures. */
export function explainMethod(method: Method): string {
  const what =
    method.backEnd === 'gcov'
      ? 'lines that ran, of those on which a statement starts. A line that partly ran counts as covered, so these are not statement figures'
      : GNATCOV_MEASURES[method.level];
  return `Measured by ${nameOfMethod(method)}: ${what}.`;
}

function table(merged: Merged): string[] {
  const measures = measuresOf(merged);
  const row = (title: string, files: readonly MergedFile[]): string[] => [
    title,
    ...measures
      .map((measure) => totalsOf(files, measure))
      .flatMap((totals) => [showPercent(totals), showFraction(totals)]),
  ];
  const rows = [
    ['File', ...measures.flatMap((measure) => ['', measure])],
    ...merged.files.map((file) => row(file.path, [file])),
    row('All files', merged.files),
  ];
  return textTable(rows, (column) => column % 2 === 1);
}

export function terminalReport(merged: Merged): string[] {
  const { tests, problems } = merged;
  const own = ownCoverage(merged);
  const list = (title: string, chosen: Merged['tests']): string[] =>
    chosen.length > 0 ? [`${title}: ${chosen.map(({ name }) => name).join(', ')}`] : [];
  return [
    ...table(merged),
    '',
    explainMethod(merged),
    ...list(
      'Add no coverage of their own',
      tests.filter(({ isMeasured, failsRun }, at) => isMeasured && !failsRun && own[at] === 0),
    ),
    ...list(
      'Not measured',
      tests.filter(({ isMeasured }) => !isMeasured),
    ),
    ...(problems.length > 0 ? ['This report is PARTIAL.'] : []),
  ];
}

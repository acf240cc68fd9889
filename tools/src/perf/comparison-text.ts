import { durationText } from '../report/benchmarks.js';
import { printable } from '../report/console.js';
import { geometricMean, type Comparison, type Row } from './compare.js';

const figure = (ratio: number): string => (Number.isFinite(ratio) ? ratio.toFixed(3) : '∞');

function tableLine(cells: readonly string[]): string {
  const widths = [7, 6, 16, 10, 10, 9];
  return cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' ');
}

function rowLine({ verdict, ratio, low, high, baseNanoseconds, newNanoseconds, measure, name }: Row): string {
  const times = [baseNanoseconds, newNanoseconds].map(durationText);
  const mark = verdict === 'slower' ? 'SLOWER' : verdict;
  return tableLine([mark, figure(ratio), `${figure(low)} to ${figure(high)}`, ...times, measure, name]);
}

export function comparisonText({ rows, onlyBase, onlyNew }: Comparison): string {
  const summaries = [...new Set(rows.map(({ measure }) => measure))].sort().map((measure) => {
    const ratios = rows.flatMap((row) => (row.measure === measure ? [row.ratio] : []));
    const [best, worst, mean] = [ratios.at(-1), ratios[0], geometricMean(ratios)].map((ratio) => figure(ratio ?? NaN));
    return `${measure}: best ${best ?? ''}, worst ${worst ?? ''}, geometric mean ${mean ?? ''}`;
  });
  const count = (verdict: Row['verdict']): number => rows.filter((row) => row.verdict === verdict).length;
  return printable(
    [
      tableLine(['', 'ratio', '95% interval', 'base', 'new', 'measure', 'name']),
      ...rows.map(rowLine),
      ...onlyBase.map(({ measure, name }) => `Only in the base: ${measure} ${name}`),
      ...onlyNew.map(({ measure, name }) => `Only in the new: ${measure} ${name}`),
      '',
      ...summaries,
      `${count('slower')} slower, ${count('faster')} faster, ${count('same')} the same, ${count('unsure')} unsure.`,
      ...(count('unsure') > 0 ? ['An unsure row may hide a regression. Use more rounds, or a quieter machine.'] : []),
    ].join('\n'),
  );
}

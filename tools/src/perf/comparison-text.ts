import { durationText } from '../report/benchmarks.js';
import { printable } from '../report/console.js';
import { textTable } from '../report/text-table.js';
import { geometricMean, type SpeedComparison, type Row } from './compare.js';

const figure = (ratio: number): string => (Number.isFinite(ratio) ? ratio.toFixed(3) : '∞');

function cellsOf({ verdict, ratio, low, high, baseNanoseconds, newNanoseconds, measure, name }: Row): string[] {
  const times = [baseNanoseconds, newNanoseconds].map(durationText);
  const mark = verdict === 'slower' ? 'SLOWER' : verdict;
  return [mark, figure(ratio), `${figure(low)} to ${figure(high)}`, ...times, measure, name];
}

export function comparisonText({ rows, onlyBase, onlyNew }: SpeedComparison): string {
  const summaries = [...new Set(rows.map(({ measure }) => measure))].sort().map((measure) => {
    const ratios = rows.flatMap((row) => (row.measure === measure ? [row.ratio] : []));
    const [best, worst, mean] = [ratios.at(-1), ratios[0], geometricMean(ratios)].map((ratio) => figure(ratio ?? NaN));
    return `${measure}: best ${best ?? ''}, worst ${worst ?? ''}, geometric mean ${mean ?? ''}`;
  });
  const count = (verdict: Row['verdict']): number => rows.filter((row) => row.verdict === verdict).length;
  return printable(
    [
      ...textTable([['', 'ratio', '95% interval', 'base', 'new', 'measure', 'name'], ...rows.map(cellsOf)]),
      ...onlyBase.map(({ measure, name }) => `Only in the base: ${measure} ${name}`),
      ...onlyNew.map(({ measure, name }) => `Only in the new: ${measure} ${name}`),
      '',
      ...summaries,
      `${count('slower')} slower, ${count('faster')} faster, ${count('same')} the same, ${count('unsure')} unsure.`,
      ...(count('unsure') > 0 ? ['An unsure row may hide a regression. Use more rounds, or a quieter machine.'] : []),
    ].join('\n'),
  );
}

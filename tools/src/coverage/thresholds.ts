import { UsageError } from '../errors.js';
import type { Merged } from './merge.js';
import { nameOfMethod, type Method } from './model.js';
import { measuresOf, percentOf, showPercent, totalsOf, type Measure } from './totals.js';

export type Thresholds = Partial<Record<Measure, number>>;

/** Reads `80`, which applies to every measure that is not named, or `statements:90,decisions:75`. */
export function readThresholds(text: string | undefined, method: Method): Thresholds {
  const measures = measuresOf(method);
  const pairs = (text?.split(',') ?? []).flatMap((item) => {
    const [, name, percent] = /^\s*(?:(\w+)\s*[:=]\s*)?(\d+(?:\.\d+)?)%?\s*$/.exec(item) ?? [];
    if (!(Number(percent) <= 100))
      throw new UsageError(
        `--threshold: expected a percentage, as in 80 or ${measures[0] ?? ''}:80, but found "${item}".`,
      );
    const named = measures.filter((measure) => name === undefined || measure === name);
    if (named.length === 0)
      throw new UsageError(`--threshold: ${nameOfMethod(method)} measures ${measures.join(', ')}, not ${name ?? ''}.`);
    return named.map((measure) => ({ measure, least: Number(percent), isNamed: name !== undefined }));
  });
  pairs.sort((a, b) => Number(a.isNamed) - Number(b.isNamed));
  return Object.fromEntries(pairs.map(({ measure, least }) => [measure, least]));
}

export function unmetThresholds(merged: Merged, thresholds: Thresholds): string[] {
  return measuresOf(merged).flatMap((measure) => {
    const totals = totalsOf(merged.files, measure);
    const least = thresholds[measure] ?? 0;
    return (percentOf(totals) ?? least) < least
      ? [`The coverage of ${measure} is ${showPercent(totals)}, under the threshold of ${least}%.`]
      : [];
  });
}

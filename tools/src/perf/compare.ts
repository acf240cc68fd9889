/** The repeated measurements of one thing, on one side. */
export interface Series {
  name: string;
  /** What was measured. Series of one measure are summed up together. */
  measure: string;
  /** One positive figure for each round. */
  samples: number[];
  /** For each round, the time of a fixed probe that slows down when the core is shared. */
  crowding?: number[];
  /** Turns a sample into nanoseconds. */
  nanosecondsPerUnit: number;
}

export interface Row {
  name: string;
  measure: string;
  baseNanoseconds: number;
  newNanoseconds: number;
  ratio: number;
  low: number;
  high: number;
  verdict: 'slower' | 'faster' | 'unsure' | 'same';
}

export interface SpeedComparison {
  /** The worst first. */
  rows: Row[];
  onlyBase: Series[];
  onlyNew: Series[];
}

/** The chance that any interval of a comparison lies wholly on one side of the truth. */
const ONE_SIDED_RISK = 0.025;

/**
 * The least k for which chance alone puts the k fastest of all rounds on our side with a probability of at most
 * `risk`. It assumes nothing about the shape of the noise. Undefined when there are too few rounds.
 */
export function precedence(ours: number, theirs: number, risk: number): number | undefined {
  for (let k = 1, chance = 1; k <= ours; k++) {
    chance *= (ours - k + 1) / (ours + theirs - k + 1);
    if (chance <= risk) return k;
  }
  return undefined;
}

/** The fewest rounds on each side with which a table of so many rows can show a regression. */
export function fewestRounds(rows: number): number {
  let rounds = 1;
  while (precedence(rounds, rounds, ONE_SIDED_RISK / rows) === undefined) rounds++;
  return rounds;
}

const ascending = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);

/** Near the fastest, but not at the mercy of one lucky round. */
function floorOf(values: readonly number[]): number {
  return ascending(values)[Math.min(2, Math.floor(values.length / 5))] ?? NaN;
}

/** The least that `second / first` can be. */
function lowerBound(first: Series, second: Series, risk: number): number {
  const k = precedence(first.samples.length, second.samples.length, risk);
  if (k === undefined) return 0;
  // A side that never had the core to itself may be slower by that alone.
  const crowding = first.crowding && second.crowding ? floorOf(second.crowding) / floorOf(first.crowding) : 1;
  return (ascending(second.samples)[0] ?? NaN) / (ascending(first.samples)[k - 1] ?? NaN) / Math.max(1, crowding);
}

function compareSeries(base: Series, next: Series, threshold: number, risk: number): Row {
  const [before, after] = [floorOf(base.samples), floorOf(next.samples)];
  const ratio = after / before;
  const low = Math.min(ratio, lowerBound(base, next, risk));
  const high = Math.max(ratio, 1 / lowerBound(next, base, risk));
  const limit = 1 + threshold;
  const isSlower = ratio >= limit && low > 1;
  const isFaster = ratio <= 1 / limit && high < 1;
  return {
    name: base.name,
    measure: base.measure,
    baseNanoseconds: before * base.nanosecondsPerUnit,
    newNanoseconds: after * base.nanosecondsPerUnit,
    ratio,
    low,
    high,
    verdict: isSlower ? 'slower' : isFaster ? 'faster' : high < limit ? 'same' : 'unsure',
  };
}

/** `threshold` is the least change that counts, as a fraction. */
export function compare(base: readonly Series[], next: readonly Series[], threshold: number): SpeedComparison {
  const keyOf = ({ measure, name }: Series): string => `${measure}\0${name}`;
  const [baseKeys, nextByKey] = [new Set(base.map(keyOf)), new Map(next.map((series) => [keyOf(series), series]))];
  const pairs = base.flatMap((series) => {
    const other = nextByKey.get(keyOf(series));
    return other ? [[series, other] as const] : [];
  });
  return {
    rows: pairs
      .map(([before, after]) => compareSeries(before, after, threshold, ONE_SIDED_RISK / pairs.length))
      .sort((a, b) => b.ratio - a.ratio),
    onlyBase: base.filter((series) => !nextByKey.has(keyOf(series))),
    onlyNew: next.filter((series) => !baseKeys.has(keyOf(series))),
  };
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

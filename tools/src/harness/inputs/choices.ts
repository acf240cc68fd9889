import type { CaseOutcome } from '../outcome.js';
import { combine, rangePool, type Range } from './pools.js';
import type { Random } from './random.js';

export const MAX_RETRIES = 100;
const MAX_IMAGE_LENGTH = 2000;

/** All that decides a case's inputs: the first choices, and a seed for the rest. Seed 0 takes the simplest. */
export interface Choices {
  given: readonly bigint[];
  seed: number;
}

/** A choice that a case made, and its range. */
export interface Draw extends Range {
  value: bigint;
}

export const newSeed = (random: Random): number => random.next() + 1;

/** The end of a request. A verbose case reports its draws and the images of its inputs. */
export function encodeChoices({ given, seed }: Choices, verbose = false): string {
  return given.reduce(
    (request, choice) => `${request} ${String(choice)}`,
    `${Number(verbose)} ${seed} ${given.length}`,
  );
}

/** The values of an outcome that begin with `mark`, without it. */
export function marked({ values }: CaseOutcome, mark: string): string[] {
  return values.filter((value) => value.startsWith(mark)).map((value) => value.slice(1));
}

export function drawsIn(outcome: CaseOutcome): Draw[] {
  return marked(outcome, '#').map((draw) => {
    const [value = 0n, low = 0n, high = 0n] = draw.split(',').map(BigInt);
    return { value, low, high };
  });
}

/** "Name = image" for each input that a verbose case showed, on one line. */
export function shownIn(outcome: CaseOutcome): string[] {
  return marked(outcome, '$').map((image) => {
    const line = image.replace(/ = +/, ' = ').replaceAll(/\s*\n\s*/g, ' ');
    return line.length > MAX_IMAGE_LENGTH ? `${line.slice(0, MAX_IMAGE_LENGTH)} ...` : line;
  });
}

export const replayOf = (draws: readonly Draw[]): Choices => ({ given: draws.map(({ value }) => value), seed: 0 });

export const isRetry = ({ ending, message }: CaseOutcome): boolean =>
  ending === 'raised' && message.startsWith('ARBITRARY.RETRY:');

/** Runs cases, giving each whose generator asks to retry another seed. The cases keep the seed that was used. */
export async function runRetrying<Case extends Choices>(
  cases: readonly Case[],
  run: (cases: readonly Case[]) => Promise<CaseOutcome[]>,
): Promise<CaseOutcome[]> {
  const outcomes = await run(cases);
  let waiting = [...cases.entries()];
  for (let retries = 0; retries < MAX_RETRIES; retries++) {
    waiting = waiting.filter(([index, { seed }]) => seed !== 0 && isRetry(outcomes[index] as CaseOutcome));
    if (waiting.length === 0) break;
    for (const [, each] of waiting) each.seed += 2 ** 32;
    const again = await run(waiting.map(([, each]) => each));
    waiting.forEach(([index], position) => (outcomes[index] = again[position] as CaseOutcome));
  }
  return outcomes;
}

/** Repeats the scalars' values until there are `count` cases, each with a seed of its own for the generators. */
export function withSeeds(scalars: readonly (readonly bigint[])[], count: number, random: Random): Choices[] {
  const length = scalars.length && Math.max(count, scalars.length);
  return Array.from({ length }, (_, index) => ({
    given: scalars[index % scalars.length] ?? [],
    seed: newSeed(random),
  }));
}

/** Up to `count` distinct values for scalars of these ranges, boundaries first. */
export function sampleScalars(ranges: readonly Range[], count: number, random: Random): bigint[][] {
  return combine(
    ranges.map((range) => rangePool(range, count, random)),
    count,
    random,
  );
}

import { TestError } from '../../../errors.js';
import { all, truthAt, type Description, type Formula } from './formula.js';

const MAX_PARTITIONS = 1_000_000;
/** Partitions times properties, which is the memory that they take. */
const MAX_MARKS = 100_000_000;
/** The search learns nothing from a dead end, so a hard enough logic would never finish. */
const MAX_DEAD_ENDS = 20_000_000;

const [FALSE, TRUE] = Buffer.from('01') as unknown as [number, number];

type Truth = boolean | undefined;

/** A bound's count of its formulas, kept up to date so that a choice costs only what it changes. */
interface Tally {
  bound: Exclude<Formula, number>;
  holding: number;
  open: number;
  truth: Truth;
  within?: Tally;
}

/** One of the formulas of `tally` has changed its truth. */
function recount(tally: Tally | undefined, before: Truth, after: Truth): void {
  for (; tally && before !== after; tally = tally.within) {
    if (before === undefined) tally.open--;
    else if (before) tally.holding--;
    if (after === undefined) tally.open++;
    else if (after) tally.holding++;
    before = tally.truth;
    after = tally.truth = truthAt(tally.bound, tally.holding, tally.open);
  }
}

/** Every assignment to `count` properties that satisfies the logic, earlier properties true first. */
export function solutionsOf(logic: Formula, count: number, label: string, enough = Infinity): Description[] {
  const mentions = Array.from({ length: count }, (): Tally[] => []);
  const tallyOf = (bound: Tally['bound'], within?: Tally): Tally => {
    const open = bound.of.length;
    const tally = { bound, holding: 0, open, truth: truthAt(bound, 0, open), within };
    recount(within, undefined, tally.truth);
    for (const part of bound.of) {
      if (typeof part === 'number') mentions[part]?.push(tally);
      else tallyOf(part, tally);
    }
    return tally;
  };
  const whole = tallyOf(all([logic]) as Tally['bound']);
  const limit = Math.min(MAX_PARTITIONS, Math.floor(MAX_MARKS / count));
  const state = Buffer.alloc(count);
  const solutions: Description[] = [];
  let deadEnds = 0;
  const assign = (index: number): void => {
    const tallies = mentions[index];
    if (whole.truth === false) {
      if (++deadEnds <= MAX_DEAD_ENDS) return;
      throw new TestError(
        `${label}: the search for the logic's solutions passed the limit of ${MAX_DEAD_ENDS} dead ends. ` +
          'List properties that share a formula next to each other.',
      );
    }
    if (!tallies) {
      if (solutions.push(state.toString('latin1')) <= limit) return;
      throw new TestError(
        `${label}: the logic has more solutions than the limit of ${limit} for ${count} properties. ` +
          'Each property that no formula mentions doubles them. Add formulas, or narrow them with "where".',
      );
    }
    for (const truth of [true, false]) {
      if (solutions.length >= enough) break;
      state[index] = truth ? TRUE : FALSE;
      for (const tally of tallies) recount(tally, undefined, truth);
      assign(index + 1);
      for (const tally of tallies) recount(tally, truth, undefined);
    }
  };
  assign(0);
  return solutions;
}

/** A description as its true properties. */
export function descriptionName(description: Description, properties: readonly { name: string }[]): string {
  return `{${properties.flatMap(({ name }, index) => (description[index] === '1' ? [name] : [])).join(', ')}}`;
}

import { TestError } from '../../../errors.js';
import { conjunctsOf, propertiesIn, truthOf, type Description, type Formula } from './formula.js';

export const MAX_PARTITIONS = 1_000_000;
/** The search learns nothing from a dead end, so a hard enough logic would never finish. */
const MAX_DEAD_ENDS = 20_000_000;

const [FALSE, TRUE, OPEN] = Buffer.from('01?') as unknown as [number, number, number];

/** Every assignment to `count` properties that satisfies the logic, earlier properties true first. */
export function solutionsOf(logic: Formula, count: number, label: string, enough = Infinity): Description[] {
  const state = Buffer.alloc(count, OPEN);
  const property = (index: number): boolean | undefined => (state[index] === OPEN ? undefined : state[index] === TRUE);
  const possible = (formula: Formula): boolean => truthOf(formula, property) !== false;
  const watchers = Array.from({ length: count }, (): Formula[] => []);
  for (const conjunct of conjunctsOf(logic)) {
    for (const index of new Set(propertiesIn(conjunct))) watchers[index]?.push(conjunct);
  }
  const solutions: Description[] = [];
  let deadEnds = 0;
  const assign = (index: number): void => {
    const watching = watchers[index];
    if (!watching) {
      if (solutions.push(state.toString('latin1')) <= MAX_PARTITIONS) return;
      throw new TestError(
        `${label}: the logic has more solutions than the limit of ${MAX_PARTITIONS}. ` +
          'Each property that no formula mentions doubles them. Add formulas, or narrow them with "where".',
      );
    }
    for (const value of [TRUE, FALSE]) {
      if (solutions.length >= enough) break;
      state[index] = value;
      if (watching.every(possible)) assign(index + 1);
      else if (++deadEnds > MAX_DEAD_ENDS) {
        throw new TestError(
          `${label}: the search for the logic's solutions passed the limit of ${MAX_DEAD_ENDS} dead ends. ` +
            'List properties that share a formula next to each other.',
        );
      }
    }
    state[index] = OPEN;
  };
  if (possible(logic)) assign(0);
  return solutions;
}

/** A description as its true properties. */
export function nameOf(description: Description, properties: readonly { name: string }[]): string {
  return `{${properties.flatMap(({ name }, index) => (description[index] === '1' ? [name] : [])).join(', ')}}`;
}

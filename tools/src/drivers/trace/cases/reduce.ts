import { limit } from '../language/limits.js';
import type { Reduction } from '../settings.js';
import { JavaRandom } from './java-random.js';
import { caseOf, type Space } from './spaces.js';
import type { Step } from './steps.js';

/** The numbers of the cases to run, ascending. */
export interface Selection {
  size: number;
  at: (position: number) => number;
}

export function rangeOfCases(from: number, to: number): Selection {
  return { size: Math.max(0, to - from + 1), at: (position) => from + position };
}

function draw(count: number, { percent, seed }: Reduction): Set<number> {
  // VDMJ works this out in single precision.
  const wanted = Math.min(count, Math.ceil(Math.fround(Math.fround(count) * Math.fround(percent / 100))));
  limit('cases', wanted, 'Lower the percentage');
  const random = new JavaRandom(seed);
  const drawn = new Set<number>();
  while (drawn.size < wanted) drawn.add(random.below(count) + 1);
  return drawn;
}

function shapeOf(steps: readonly Step[], type: Reduction['type']): string {
  const parts = steps.filter(({ kind }) => kind === 'call' || (kind === 'binding' && type !== 'shapes_novars'));
  return parts
    .map((step) => (step.kind === 'binding' && type === 'shapes_varvalues' ? step.key : step.name))
    .join('\n');
}

/** The first case of each shape is kept. Where it was not drawn, a later one that was gives way. */
function keepShapes(space: Space, drawn: ReadonlySet<number>, type: Reduction['type']): number[] {
  const shapes = new Set<string>();
  const kept: number[] = [];
  let debt = 0;
  for (let number = 1; number <= space.count; number++) {
    const shape = shapeOf(caseOf(space, number), type);
    if (!shapes.has(shape)) {
      shapes.add(shape);
      kept.push(number);
      if (!drawn.has(number)) debt++;
    } else if (drawn.has(number)) {
      if (debt > 0) debt--;
      else kept.push(number);
    }
  }
  return kept;
}

export const keepsAll = ({ type, percent }: Reduction): boolean => type === 'none' || percent === 100;

export function reduce(space: Space, reduction: Reduction): Selection {
  const { type } = reduction;
  if (keepsAll(reduction)) return rangeOfCases(1, space.count);
  if (type !== 'random') limit('cases', space.count, 'A reduction by shape looks at each of them: use the type random');
  const drawn = draw(space.count, reduction);
  const kept = type === 'random' ? Float64Array.from(drawn).sort() : keepShapes(space, drawn, type);
  return { size: kept.length, at: (position) => kept[position] as number };
}

import { namesUsedIn } from '../../../ada/names.js';
import { subtypeOf } from '../../../harness/inputs/input-code.js';
import { isScalar } from '../../../harness/inputs/input.js';
import type { Range } from '../../../harness/inputs/pools.js';
import type { Model } from '../model/model.js';
import { isOfScalars } from '../program/pieces.js';
import type { PredicateTerm } from './terms.js';
import { constantsNeeded, translate, type Constants, type Scalar } from './translate.js';

/** A property of the scalar inputs alone. */
export interface Condition {
  /** Its position in the model. */
  property: number;
  /** The inputs that it names. */
  axes: number[];
  /** Absent if only the compiled predicate can tell. */
  term: PredicateTerm | undefined;
}

/** Inputs that properties tie together. One group's values do not depend on another's. */
export interface InputGroup {
  axes: number[];
  conditions: Condition[];
}

export interface ScalarModel {
  ranges: Range[];
  groups: InputGroup[];
}

function scalarsOf({ inputs }: Model): Scalar[] {
  return inputs
    .filter(isScalar)
    .map((input) => ({ name: input.name, type: subtypeOf(input), written: input.type.text }));
}

const endsOf = ({ type }: Scalar): string[] => ['First', 'Last'].map((end) => `${type}'Pos (${type}'${end})`);

/** The integer expressions that `scalarModel` will ask for. */
export function constantsOf(model: Model): string[] {
  const scalars = scalarsOf(model);
  const predicates = scalars.length > 0 ? model.properties.filter((property) => isOfScalars(property, model)) : [];
  const needed = predicates.flatMap(({ predicate }) => constantsNeeded(predicate.text, scalars));
  return [...new Set([...scalars.flatMap(endsOf), ...needed])];
}

export function scalarModel(model: Model, constants: Constants): ScalarModel {
  const scalars = scalarsOf(model);
  const ranges = scalars.map((scalar) => {
    const [low = 1n, high = 0n] = endsOf(scalar).map(constants);
    return { low, high };
  });
  let groups: InputGroup[] = scalars.map((_, axis) => ({ axes: [axis], conditions: [] }));
  for (const [index, property] of model.properties.entries()) {
    if (!isOfScalars(property, model)) continue;
    const used = namesUsedIn(property.predicate.text);
    const named = [...scalars.keys()].filter((axis) => used.has(scalars[axis]?.name.toLowerCase() ?? ''));
    const tied = groups.filter(({ axes }) => axes.some((axis) => named.includes(axis)));
    const condition = { property: index, axes: named, term: translate(property.predicate.text, scalars, constants) };
    const joined = {
      axes: tied.flatMap(({ axes }) => axes),
      conditions: [...tied.flatMap(({ conditions }) => conditions), condition],
    };
    groups = [...groups.filter((group) => !tied.includes(group)), joined];
  }
  return { ranges, groups };
}

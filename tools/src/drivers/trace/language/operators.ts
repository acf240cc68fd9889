import { limit } from './limits.js';
import { TraceError } from './trace-error.js';
import { adaText, compareValues, compound, itemsOf, mismatch, pairOf, truthOf, type TraceValue } from './values.js';

const MAX_BITS = 4096;

type Numeric = bigint | number;

function numberOf(value: TraceValue): Numeric {
  if (typeof value !== 'bigint' && typeof value !== 'number') throw mismatch('a number', value);
  return value;
}

function wholeOf(value: TraceValue): bigint {
  const number = numberOf(value);
  if (typeof number === 'number' && !Number.isInteger(number)) throw mismatch('a whole number', value);
  return BigInt(number);
}

function divisorOf(value: TraceValue): bigint {
  if (wholeOf(value) === 0n) throw new TraceError('division by zero');
  return wholeOf(value);
}

/** `whole` may decline, and leave the operation to `real`. */
function arithmetic(whole: (a: bigint, b: bigint) => bigint | undefined, real: (a: number, b: number) => number) {
  return (a: TraceValue, b: TraceValue): TraceValue => {
    const exact = typeof a === 'bigint' && typeof b === 'bigint' ? whole(a, b) : undefined;
    if (exact !== undefined && BigInt.asIntN(MAX_BITS, exact) === exact) return exact;
    const result = real(Number(numberOf(a)), Number(numberOf(b)));
    if (!Number.isFinite(result)) throw new TraceError('an operation overflows, or divides by zero');
    return result;
  };
}

const floor = (value: TraceValue): bigint =>
  typeof value === 'bigint' ? value : BigInt(Math.floor(Number(numberOf(value))));
const set = (items: readonly TraceValue[]): TraceValue => compound('set', items);
const seq = (items: readonly TraceValue[]): TraceValue => compound('seq', items);
const members = (value: TraceValue): readonly TraceValue[] => itemsOf(value, 'set');
const elements = (value: TraceValue): readonly TraceValue[] => itemsOf(value, 'seq');
const maplets = (value: TraceValue): [TraceValue, TraceValue][] => itemsOf(value, 'map').map(pairOf);
const keys = (value: TraceValue): TraceValue[] => maplets(value).map(([key]) => key);

/** The position of a value in a sorted list, or -1. */
function search(
  sorted: readonly TraceValue[],
  value: TraceValue,
  keyOf = (item: TraceValue): TraceValue => item,
): number {
  for (let low = 0, high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    const result = compareValues(keyOf(sorted[middle] as TraceValue), value);
    if (result === 0) return middle;
    if (result < 0) low = middle + 1;
    else high = middle;
  }
  return -1;
}

const holds = (container: TraceValue, value: TraceValue): boolean => search(members(container), value) >= 0;
const isSubset = (a: TraceValue, b: TraceValue): boolean => members(a).every((item) => holds(b, item));
const intersection = (a: TraceValue, b: TraceValue): TraceValue => set(members(a).filter((item) => holds(b, item)));

function range(from: TraceValue, to: TraceValue): TraceValue {
  const [first, last] = [-floor(-numberOf(from)), floor(to)];
  limit('members', last - first + 1n);
  const length = last < first ? 0 : Number(last - first + 1n);
  return { kind: 'set', items: Array.from({ length }, (_, index) => first + BigInt(index)) };
}

function itemAt(items: readonly TraceValue[], position: TraceValue): TraceValue {
  const item = items[Number(wholeOf(position)) - 1];
  if (item === undefined) throw new TraceError(`there is no item ${adaText(position)} among ${items.length}`);
  return item;
}

function apply(applied: TraceValue, argument: TraceValue): TraceValue {
  if (typeof applied !== 'object' || applied.kind !== 'map') return itemAt(elements(applied), argument);
  const found = applied.items[search(applied.items, argument, (pair) => pairOf(pair)[0])];
  if (!found) throw mismatch('a key of the map', argument);
  return pairOf(found)[1];
}

function subsets(value: TraceValue): TraceValue {
  limit('members', 2 ** members(value).length);
  const lists = members(value).reduce<TraceValue[][]>(
    (found, item) => [...found, ...found.map((list) => [...list, item])],
    [[]],
  );
  return set(lists.map(set));
}

function override(a: TraceValue, b: TraceValue): TraceValue {
  const replaced = keys(b);
  return compound('map', [
    ...itemsOf(a, 'map').filter((pair) => search(replaced, pairOf(pair)[0]) < 0),
    ...itemsOf(b, 'map'),
  ]);
}

/** Operators that take one look at an operand, however large it is. */
export const LOOK_UPS = new Set(['in set', 'not in set', 'card', 'len', 'hd', '()', '.#']);

/** VDM's operators, but for those that may leave an operand unevaluated. */
export const VDM_OPERATORS: Record<string, (a: TraceValue, b: TraceValue, c: TraceValue) => TraceValue> = {
  not: (a) => !truthOf(a),
  '<=>': (a, b) => truthOf(a) === truthOf(b),
  '=': (a, b) => compareValues(a, b) === 0,
  '<>': (a, b) => compareValues(a, b) !== 0,
  '<': (a, b) => numberOf(a) < numberOf(b),
  '<=': (a, b) => numberOf(a) <= numberOf(b),
  '>': (a, b) => numberOf(a) > numberOf(b),
  '>=': (a, b) => numberOf(a) >= numberOf(b),

  '+': arithmetic(
    (a, b) => a + b,
    (a, b) => a + b,
  ),
  '-': arithmetic(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  '*': arithmetic(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  '/': arithmetic(
    (a, b) => (b !== 0n && a % b === 0n ? a / b : undefined),
    (a, b) => a / b,
  ),
  '**': arithmetic(
    (a, b) => (b >= 0 && Number(b) * (a.toString(2).length - 2) <= MAX_BITS && b <= MAX_BITS ? a ** b : undefined),
    (a, b) => a ** b,
  ),
  div: (a, b) => wholeOf(a) / divisorOf(b),
  rem: (a, b) => wholeOf(a) % divisorOf(b),
  mod: (a, b) => ((wholeOf(a) % divisorOf(b)) + wholeOf(b)) % wholeOf(b),
  abs: (a) => (numberOf(a) < 0 ? -numberOf(a) : a),
  floor,

  '...': range,
  'in set': (a, b) => holds(b, a),
  'not in set': (a, b) => !holds(b, a),
  subset: isSubset,
  psubset: (a, b) => isSubset(a, b) && members(a).length < members(b).length,
  union: (a, b) => set([...members(a), ...members(b)]),
  inter: intersection,
  '\\': (a, b) => set(members(a).filter((item) => !holds(b, item))),
  card: (a) => BigInt(members(a).length),
  power: subsets,
  dunion: (a) => set(members(a).flatMap(members)),
  dinter: (a) => members(a).reduce(intersection, itemAt(members(a), 1n)),

  '()': apply,
  '(...)': (a, from, to) =>
    seq(elements(a).filter((_, index) => index + 1 >= numberOf(from) && index + 1 <= numberOf(to))),
  '^': (a, b) => seq([...elements(a), ...elements(b)]),
  hd: (a) => itemAt(elements(a), 1n),
  tl: (a) => {
    if (elements(a).length === 0) throw mismatch('a sequence that has a tail', a);
    return seq(elements(a).slice(1));
  },
  len: (a) => BigInt(elements(a).length),
  elems: (a) => set(elements(a)),
  inds: (a) => range(1n, BigInt(elements(a).length)),
  reverse: (a) => seq(elements(a).toReversed()),
  conc: (a) => seq(elements(a).flatMap(elements)),

  '.#': (a, b) => itemAt(itemsOf(a, 'tuple'), b),
  dom: (a) => set(keys(a)),
  rng: (a) => set(maplets(a).map(([, value]) => value)),
  munion: (a, b) => compound('map', [...itemsOf(a, 'map'), ...itemsOf(b, 'map')]),
  '++': override,
};

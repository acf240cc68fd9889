import { greatest, hull, layoutOf, least, rangeOf, spanning, type Range } from './range.js';

interface Meaning {
  /** On unbounded integers. */
  apply: (a: bigint, b: bigint) => bigint;
  /** Holds every result for operands in these ranges. A zero divisor is left out: a check comes before it. */
  range: (a: Range, b: Range) => Range;
  commutes?: boolean;
}

/** For an operator that is monotonic in each operand while the other stays fixed. */
function byCorners(apply: Meaning['apply']): Meaning {
  return { apply, range: (a, b) => spanning(...[a.low, a.high].flatMap((x) => [apply(x, b.low), apply(x, b.high)])) };
}

const magnitude = ({ low, high }: Range): bigint => greatest(-low, high);
const bitwise = (a: Range, b: Range): Range => rangeOf(layoutOf(hull([a, b])));
const quotient = (a: bigint, b: bigint): bigint => (b === 0n ? 0n : a / b);
const remainder = (a: bigint, b: bigint): bigint => (b === 0n ? 0n : a % b);
const truth = (always: boolean, never: boolean): Range => ({ low: BigInt(always), high: BigInt(!never) });

const meanings = {
  '+': { ...byCorners((a, b) => a + b), commutes: true },
  '-': byCorners((a, b) => a - b),
  '*': { ...byCorners((a, b) => a * b), commutes: true },
  '/': {
    apply: quotient,
    range: (a, b) => {
      if (b.low > 0n || b.high < 0n) return byCorners(quotient).range(a, b);
      return a.low >= 0n && b.low >= 0n ? spanning(0n, a.high) : spanning(-magnitude(a), magnitude(a));
    },
  },
  rem: {
    apply: remainder,
    range: (a, b) => {
      const limit = greatest(0n, magnitude(b) - 1n);
      return { low: greatest(least(a.low, 0n), -limit), high: least(greatest(a.high, 0n), limit) };
    },
  },
  mod: {
    apply: (a, b) => remainder(remainder(a, b) + b, b),
    range: (_, b) => ({ low: least(0n, b.low + 1n), high: greatest(0n, b.high - 1n) }),
  },
  '&': {
    apply: (a, b) => a & b,
    range: (a, b) => {
      const masks = [a, b].filter(({ low }) => low >= 0n).map(({ high }) => high);
      return masks.length > 0 ? { low: 0n, high: least(...masks) } : bitwise(a, b);
    },
    commutes: true,
  },
  '|': { apply: (a, b) => a | b, range: bitwise, commutes: true },
  '^': { apply: (a, b) => a ^ b, range: bitwise, commutes: true },
  // The amount of a shift is small and never negative.
  '<<': byCorners((a, b) => a << b),
  '>>': byCorners((a, b) => a >> b),
  '<': { apply: (a, b) => BigInt(a < b), range: (a, b) => truth(a.high < b.low, a.low >= b.high) },
  '=': {
    apply: (a, b) => BigInt(a === b),
    range: (a, b) => truth(false, a.high < b.low || b.high < a.low),
    commutes: true,
  },
} satisfies Record<string, Meaning>;

export type Operator = keyof typeof meanings;
export const OPERATORS: Record<Operator, Meaning> = meanings;

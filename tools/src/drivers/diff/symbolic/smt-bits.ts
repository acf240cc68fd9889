import type { Operator } from './operators.js';
import { hull, layoutOf, wrapped, type Layout } from './range.js';
import { formula, isFormula, symbolOf, type Encoding } from './smt.js';
import type { Term } from './terms.js';

/** The low bits of these results depend only on the low bits of the operands. */
const MODULAR: Partial<Record<Operator, string>> = {
  '+': 'bvadd',
  '-': 'bvsub',
  '*': 'bvmul',
  '&': 'bvand',
  '|': 'bvor',
  '^': 'bvxor',
};
const BY_SIGN: Partial<Record<Operator, [unsigned: string, signed: string]>> = {
  '/': ['bvudiv', 'bvsdiv'],
  rem: ['bvurem', 'bvsrem'],
  mod: ['bvurem', 'bvsmod'],
  '<<': ['bvshl', 'bvshl'],
  '>>': ['bvlshr', 'bvashr'],
  '<': ['bvult', 'bvslt'],
  '=': ['=', '='],
};

const literal = (value: bigint, bits: number): string => `(_ bv${BigInt.asUintN(bits, value)} ${bits})`;

function resize(text: string, from: Layout, bits: number): string {
  if (bits === from.bits) return text;
  if (bits < from.bits) return `((_ extract ${bits - 1} 0) ${text})`;
  return `((_ ${from.signed ? 'sign' : 'zero'}_extend ${bits - from.bits}) ${text})`;
}

function vector(term: Term, bits: number): string {
  if (term.op === 'constant') return literal(term.low, bits);
  if (isFormula(term)) return `(ite ${symbolOf(term)} ${literal(1n, bits)} ${literal(0n, bits)})`;
  return resize(symbolOf(term), layoutOf(term), bits);
}

/** Z3 would build a whole signed divider for these, and take minutes where a shift takes milliseconds. */
function byPowerOfTwo(
  op: Operator,
  a: Term,
  { low: divisor, high }: Term,
  { bits, signed }: Layout,
): string | undefined {
  if (!signed || divisor !== high || divisor <= 0n || (divisor & (divisor - 1n)) !== 0n) return undefined;
  const [x, mask, zero] = [vector(a, bits), literal(divisor - 1n, bits), literal(0n, bits)];
  const bias = `(ite (bvslt ${x} ${zero}) ${mask} ${zero})`;
  if (op === '/') return `(bvashr (bvadd ${x} ${bias}) ${literal(BigInt(divisor.toString(2).length - 1), bits)})`;
  if (op === 'rem') return `(bvsub (bvand (bvadd ${x} ${bias}) ${mask}) ${bias})`;
  return op === 'mod' ? `(bvand ${x} ${mask})` : undefined;
}

/** Each term is a bit vector just wide enough for its range, so no operation on it overflows. It can say any term. */
export const BITS: Encoding = {
  tactic: 'qfbv',
  isOne: (symbol) => `(= ${symbol} #b1)`,
  fromModel: (value, input) => wrapped(value, layoutOf(input)),

  declare(input) {
    const { bits, signed } = layoutOf(input);
    const [name, below] = [symbolOf(input), signed ? 'bvsle' : 'bvule'];
    return (
      `(declare-const ${name} (_ BitVec ${bits}))` +
      `(assert (and (${below} ${literal(input.low, bits)} ${name}) (${below} ${name} ${literal(input.high, bits)})))`
    );
  },

  define(term) {
    const { bits } = layoutOf(term);
    if (term.op === 'wrap') return vector(term.args[0], bits);
    if (term.op === 'if')
      return `(ite ${formula(term.args[0], BITS)} ${vector(term.args[1], bits)} ${vector(term.args[2], bits)})`;
    const [a, b] = term.args;
    const modular = MODULAR[term.op];
    if (modular) return `(${modular} ${vector(a, bits)} ${vector(b, bits)})`;
    const wide = layoutOf(hull([a, b, term]));
    const text =
      byPowerOfTwo(term.op, a, b, wide) ??
      `(${BY_SIGN[term.op]?.[wide.signed ? 1 : 0] ?? ''} ${vector(a, wide.bits)} ${vector(b, wide.bits)})`;
    return isFormula(term) ? text : resize(text, wide, bits);
  },
};

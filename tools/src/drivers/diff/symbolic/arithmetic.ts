import { layoutOf, rangeOf, type Layout } from './range.js';
import { remainderOf } from './remainder.js';
import { isConstant, type Term, type Terms } from './terms.js';

/** A result, unless `fault` holds. */
export interface Computed {
  value: Term;
  fault?: Term;
}

export function comparisonTerm(terms: Terms, operator: string, a: Term, b: Term): Term | undefined {
  if (operator === '<') return terms.apply('<', a, b);
  if (operator === '>') return terms.apply('<', b, a);
  if (operator === '==') return terms.apply('=', a, b);
  const opposite = { '>=': '<', '<=': '>', '!=': '==' }[operator];
  const result = opposite && comparisonTerm(terms, opposite, a, b);
  return result ? terms.not(result) : undefined;
}

function shift(terms: Terms, operator: string, layout: Layout, a: Term, count: Term): Computed {
  const counts = { low: 0n, high: BigInt(layout.bits - 1) };
  const by = terms.wrap(count, layoutOf(counts));
  const fault = terms.outside(count, counts);
  if (operator === '<<' || operator === '>>') return { value: terms.wrap(terms.apply(operator, a, by), layout), fault };
  // A rotation is a window on the bits written twice.
  const width = terms.constant(BigInt(layout.bits));
  const bits = terms.wrap(a, { ...layout, signed: false });
  const twice = terms.apply('|', terms.apply('<<', bits, width), bits);
  const window =
    operator === 'r>>' ? terms.apply('>>', twice, by) : terms.apply('>>', terms.apply('<<', twice, by), width);
  return { value: terms.wrap(window, layout), fault };
}

/** The result on unbounded integers. */
function exact(terms: Terms, operator: string, a: Term, b: Term): Term | undefined {
  const negative = (): Term => terms.apply('-', terms.false, a);
  switch (operator) {
    case '-':
      return remainderOf(terms, a, b) ?? terms.apply('-', a, b);
    case '+':
    case '*':
    case '/':
    case '&':
    case '|':
    case '^':
      return terms.apply(operator, a, b);
    case '%':
      return terms.apply('rem', a, b);
    case '%[fl]':
      return terms.apply(a.low >= 0n && b.low >= 0n ? 'rem' : 'mod', a, b);
    case '/[fl]':
      return terms.apply('/', terms.apply('-', a, terms.apply('mod', a, b)), b);
    case '~':
      return terms.apply('-', terms.constant(-1n), a);
    case 'NEGATE_EXPR':
      return negative();
    case 'ABS_EXPR':
    case 'ABSU_EXPR':
      return terms.if(terms.apply('<', a, terms.false), negative(), a);
    case 'MIN_EXPR':
      return terms.if(terms.apply('<', b, a), b, a);
    case 'MAX_EXPR':
      return terms.if(terms.apply('<', a, b), b, a);
    default:
      return undefined;
  }
}

/** One of GIMPLE's operators. Its fault is what GCC leaves undefined, such as a signed overflow with no check. */
export function compute(terms: Terms, operator: string, layout: Layout, a: Term, b: Term): Computed | undefined {
  if (/^r?(<<|>>)$/.test(operator)) return shift(terms, operator, layout, a, b);
  // The high half of a product, which always fits.
  if (operator === 'h*')
    return { value: terms.apply('>>', terms.apply('*', a, b), terms.constant(BigInt(layout.bits))) };
  const value = exact(terms, operator, a, b);
  if (!value) return undefined;
  const faults = layout.signed ? [terms.outside(value, rangeOf(layout))] : [];
  if (/^[/%]/.test(operator)) faults.push(terms.apply('=', b, terms.false));
  if (layout.signed && operator.startsWith('%')) {
    const equals = (term: Term, constant: bigint): Term => terms.apply('=', term, terms.constant(constant));
    faults.push(terms.and(equals(a, rangeOf(layout).low), equals(b, -1n)));
  }
  return { value: terms.wrap(value, layout), fault: terms.or(...faults) };
}

/** A sum, difference or product whose fault is that it overflows. */
export function checked(terms: Terms, operator: '+' | '-' | '*', layout: Layout, a: Term, b: Term): Required<Computed> {
  const value = terms.apply(operator, a, b);
  return { value: terms.wrap(value, layout), fault: terms.outside(value, rangeOf(layout)) };
}

/** `**` on signed integers, if one operand is known. Its fault is that it overflows. */
export function power(terms: Terms, layout: Layout, base: Term, exponent: Term): Required<Computed> | undefined {
  const limit = BigInt(layout.bits);
  const overflowsAtLimit = base.low > 1n || base.high < -1n;
  if (exponent.high > limit && !overflowsAtLimit) return undefined;
  if (!isConstant(base) && !isConstant(exponent)) return undefined;
  let step = { value: terms.true, fault: terms.false };
  let result = { value: terms.true, fault: terms.true };
  for (let count = 0n; count <= limit && count <= exponent.high; count++) {
    const isThis = terms.apply('=', exponent, terms.constant(count));
    result = { value: terms.if(isThis, step.value, result.value), fault: terms.if(isThis, step.fault, result.fault) };
    const { value, fault } = checked(terms, '*', layout, step.value, base);
    step = { value, fault: terms.or(step.fault, fault) };
  }
  return result;
}

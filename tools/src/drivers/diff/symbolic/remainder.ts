import { isConstant, type Term, type Terms } from './terms.js';

interface Shifted {
  value: Term;
  count: bigint;
}

/** A term as a value and the bits by which it is shifted right. The shifts are undone no further than `origin`. */
function unshifted(term: Term, origin?: Term): Shifted {
  if (term === origin || term.op !== '>>' || !isConstant(term.args[1])) return { value: term, count: 0n };
  const { value, count } = unshifted(term.args[0], origin);
  return { value, count: count + term.args[1].low };
}

/** Whether a term of the form `((dividend >> m) * factor) >> n` is `dividend / divisor` over the whole range. */
function isQuotient(term: Term, dividend: Term, divisor: bigint): boolean {
  const { value: product, count } = unshifted(term);
  if (product.op !== '*' || !isConstant(product.args[1])) return false;
  const [reduced, { low: factor }] = product.args;
  const before = unshifted(reduced, dividend);
  if (before.value !== dividend || divisor % (1n << before.count) !== 0n) return false;
  // The factor is a reciprocal that was rounded up. Its error must never add up to a whole step of the quotient.
  const excess = factor * (divisor >> before.count) - (1n << count);
  return excess >= 0n && excess * reduced.high < 1n << count;
}

/**
 * `a - b` as a remainder, if it is one. From release 15 on, GNAT divides a modular value by multiplying it with a
 * reciprocal. In that form the result has no useful range, and the solver cannot tell what it is.
 */
export function remainderOf(terms: Terms, a: Term, b: Term): Term | undefined {
  if (a.low < 0n || b.op !== '*') return undefined;
  const [quotient, divisor] = b.args;
  const isRemainder = isConstant(divisor) && divisor.low > 0n && isQuotient(quotient, a, divisor.low);
  return isRemainder ? terms.apply('rem', a, divisor) : undefined;
}

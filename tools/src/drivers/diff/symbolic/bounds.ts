import { isSsaName, type Statement } from '../gimple/statements.js';
import type { Frame } from './frame.js';
import { OPERATORS } from './operators.js';
import { greatest, least, rangeOf, wrapped, type Range } from './range.js';
import type { State } from './state.js';
import { isConstant } from './terms.js';

// A term's range holds for all inputs. On one path a name often has less room, which is what ends a short loop.

type Pair = [Range, Range];

const OPPOSITES: Record<string, string> = { '<': '>=', '<=': '>', '>': '<=', '>=': '<', '==': '!=', '!=': '==' };

const below = (a: Range, b: Range, gap: bigint): Pair => [
  { low: a.low, high: least(a.high, b.high - gap) },
  { low: greatest(b.low, a.low + gap), high: b.high },
];

const without = ({ low, high }: Range, other: Range): Range =>
  isConstant(other) ? { low: low + BigInt(low === other.low), high: high - BigInt(high === other.low) } : { low, high };

/** What is left of two ranges where the comparison has this truth. Nothing if it cannot have it. */
export function narrowed(operator: string, holds: boolean, a: Range, b: Range): Pair | undefined {
  const relation = holds ? operator : OPPOSITES[operator];
  const common = { low: greatest(a.low, b.low), high: least(a.high, b.high) };
  let pair: Pair = [common, common];
  if (relation === '<' || relation === '<=') pair = below(a, b, BigInt(relation === '<'));
  if (relation === '>' || relation === '>=') pair = below(b, a, BigInt(relation === '>')).reverse() as Pair;
  if (relation === '!=') pair = [without(a, b), without(b, a)];
  return pair.every(({ low, high }) => low <= high) ? pair : undefined;
}

export const boundsOf = (frame: Frame, state: State, operand: string): Range =>
  state.bounds.get(operand) ?? frame.integer(state, operand);

export function setBounds(state: State, name: string, range: Range | undefined): void {
  if (range && isSsaName(name)) state.bounds.set(name, range);
}

/** Passes bounds on through a copy, a conversion or the step of a counter, once it has been executed. */
export function carryBounds(frame: Frame, state: State, statement: Statement): void {
  if (statement.kind === 'copy') setBounds(state, statement.target, state.bounds.get(statement.source));
  if (statement.kind !== 'convert' && statement.kind !== 'compute') return;
  const [operator, operands] =
    statement.kind === 'convert' ? ['+', [statement.source, '0']] : [statement.operator, statement.operands];
  if ((operator !== '+' && operator !== '-') || !operands.some((operand) => state.bounds.has(operand))) return;
  const exact = OPERATORS[operator].range(...(operands.map((operand) => boundsOf(frame, state, operand)) as Pair));
  const layout = frame.layoutOf(statement.target);
  const low = wrapped(exact.low, layout);
  const high = low + exact.high - exact.low;
  if (high <= rangeOf(layout).high) setBounds(state, statement.target, { low, high });
}

import type { Block } from '../gimple/blocks.js';
import { comparisonTerm } from './arithmetic.js';
import { boundsOf, narrowed, setBounds } from './bounds.js';
import type { Frame } from './frame.js';
import type { Range } from './range.js';
import { fork, Unsupported, type State } from './state.js';
import type { Term, Terms } from './terms.js';

interface Arm {
  to: number;
  when: Term;
  /** What taking it shows of the operands. */
  bounds?: [operand: string, range: Range][];
}

function armsOf(terms: Terms, { jump }: Block, frame: Frame, state: State): Arm[] {
  if (jump.kind === 'goto') return [{ to: jump.to, when: terms.true }];
  if (jump.kind === 'switch') {
    const value = frame.integer(state, jump.operand);
    const arms = jump.cases.map((range) => ({ to: range.to, when: terms.not(terms.outside(value, range)) }));
    return [...arms, { to: jump.else, when: terms.not(terms.or(...arms.map(({ when }) => when))) }];
  }
  if (jump.kind !== 'if') throw new Unsupported('a call that does not return');
  const [a, b] = jump.operands;
  const condition = comparisonTerm(terms, jump.operator, frame.integer(state, a), frame.integer(state, b));
  if (!condition) throw new Unsupported(`the comparison ${jump.operator}`);
  const arms = [true, false].flatMap((holds): Arm[] => {
    const [left, right] = narrowed(jump.operator, holds, boundsOf(frame, state, a), boundsOf(frame, state, b)) ?? [];
    const [to, when] = holds ? [jump.then, condition] : [jump.else, terms.not(condition)];
    return left && right
      ? [
          {
            to,
            when,
            bounds: [
              [a, left],
              [b, right],
            ],
          },
        ]
      : [];
  });
  return arms.length === 1 ? arms.map((arm) => ({ ...arm, when: terms.true })) : arms;
}

/** The states that leave a block, each with the block that it goes to. */
export function exitsOf(terms: Terms, block: Block, frame: Frame, state: State): [number | 'return', State][] {
  const { id, jump } = block;
  if (jump.kind === 'return') {
    const result = jump.operand === undefined ? [] : frame.read(state, jump.operand);
    return [['return', { ...state, names: new Map(result), bounds: new Map() }]];
  }
  const taken = armsOf(terms, block, frame, state)
    .map((arm) => ({ ...arm, guard: terms.and(state.guard, arm.when) }))
    .filter(({ guard }) => guard !== terms.false);
  return taken.map(({ to, guard, bounds = [] }) => {
    const next = taken.length === 1 ? { ...state, guard } : fork(state, guard);
    for (const [operand, range] of bounds) setBounds(next, operand, range);
    // All are read before any is written.
    const phis = (frame.subprogram.phis.get(to) ?? []).map(({ target, from }) => {
      const source = from.get(id) ?? '';
      return { target, value: frame.read(next, source), range: next.bounds.get(source) };
    });
    for (const { target, value, range } of phis) {
      frame.write(next, target, value);
      setBounds(next, target, range);
    }
    return [to, next];
  });
}

import { remember } from '../../../files/memo.js';
import { OPERATORS, type Operator } from './operators.js';
import { contains, hull, rangeOf, wrapped, type Layout, type Range } from './range.js';

type Shape =
  | { op: 'constant'; args: [] }
  | { op: 'input'; args: []; name: string }
  | { op: 'wrap'; args: [Term]; layout: Layout }
  | { op: 'if'; args: [Term, Term, Term] }
  | { op: Operator; args: [Term, Term] };

/** An unbounded integer that depends on the inputs, with a range that holds it. A truth value is 0 or 1. */
export type Term = Shape & Range & { id: number };

export const isConstant = ({ low, high }: Range): boolean => low === high;
export const isTruth = ({ low, high }: Range): boolean => low >= 0n && high <= 1n;

/** Makes terms. It folds what the ranges decide, and equal terms are one object. */
export class Terms {
  private readonly known = new Map<string | bigint, Term>();
  readonly false = this.constant(0n);
  readonly true = this.constant(1n);

  get count(): number {
    return this.known.size;
  }

  constant(value: bigint): Term {
    return remember(this.known, value, () => ({ op: 'constant', args: [], low: value, high: value, id: this.count }));
  }

  input(name: string, range: Range): Term {
    return this.make(`input ${name}`, { op: 'input', args: [], name }, () => range);
  }

  apply(op: Operator, a: Term, b: Term): Term {
    const { apply, range, commutes } = OPERATORS[op];
    if (isConstant(a) && isConstant(b)) return this.constant(apply(a.low, b.low));
    if (commutes && (isConstant(a) || (!isConstant(b) && a.id > b.id))) [a, b] = [b, a];
    return this.simplify(op, a, b) ?? this.make(`${op} ${a.id} ${b.id}`, { op, args: [a, b] }, () => range(a, b));
  }

  /** What is left of a value that is stored in this layout. */
  wrap(a: Term, layout: Layout): Term {
    const range = rangeOf(layout);
    if (contains(range, a)) return a;
    if (isConstant(a)) return this.constant(wrapped(a.low, layout));
    if (a.op === 'wrap' && a.layout.bits >= layout.bits) return this.wrap(a.args[0], layout);
    return this.make(`wrap ${a.id} ${range.high} ${layout.bits}`, { op: 'wrap', args: [a], layout }, () => range);
  }

  if(condition: Term, a: Term, b: Term): Term {
    if (a === b || condition === this.true) return a;
    if (condition === this.false) return b;
    if (isTruth(a) && b === this.false) return this.and(condition, a);
    if (isTruth(b) && a === this.true) return this.or(condition, b);
    return this.make(`if ${condition.id} ${a.id} ${b.id}`, { op: 'if', args: [condition, a, b] }, () => hull([a, b]));
  }

  not(a: Term): Term {
    return this.apply('^', a, this.true);
  }

  and(...all: Term[]): Term {
    return all.reduce((a, b) => this.apply('&', a, b), this.true);
  }

  or(...all: Term[]): Term {
    return all.reduce((a, b) => this.apply('|', a, b), this.false);
  }

  outside(a: Term, { low, high }: Range): Term {
    return this.or(this.apply('<', a, this.constant(low)), this.apply('<', this.constant(high), a));
  }

  private make(key: string, shape: Shape, range: () => Range): Term {
    const known = this.known.get(key);
    if (known) return known;
    const { low, high } = range();
    const term = low === high ? this.constant(low) : Object.assign(shape, { low, high, id: this.count });
    this.known.set(key, term);
    return term;
  }

  /** A constant operand of an operator that commutes is `b`. */
  private simplify(op: Operator, a: Term, b: Term): Term | undefined {
    if (a === b && op === '=') return this.true;
    if (a === b && (op === '&' || op === '|')) return a;
    if (a === b && (op === '<' || op === '-' || op === '^')) return this.false;
    if (b === this.false && ['+', '-', '|', '^', '<<', '>>'].includes(op)) return a;
    if (b === this.true && (op === '*' || op === '/')) return a;
    // GCC's test for opposite signs, in a form that needs no bits.
    if (b === this.false && op === '<' && a.op === '^')
      return this.apply('^', this.apply('<', a.args[0], b), this.apply('<', a.args[1], b));
    if (!isTruth(a) || !isTruth(b)) return undefined;
    if (b === this.false && op === '=') return this.not(a);
    if (b === this.true && (op === '=' || op === '&')) return a;
    if (b === this.true && op === '|') return b;
    if (b === this.true && op === '^') return this.negated(a);
    if (op === '&' && this.opposite(a, b)) return this.false;
    return op === '|' ? this.rejoin(a, b) : undefined;
  }

  private negated(a: Term): Term | undefined {
    return a.op === '^' && a.args[1] === this.true ? a.args[0] : undefined;
  }

  private opposite(a: Term, b: Term): boolean {
    return this.negated(a) === b || this.negated(b) === a;
  }

  /** Where two branches meet, `(p and c) or (p and not c)` is `p` again. */
  private rejoin(a: Term, b: Term): Term | undefined {
    if (this.opposite(a, b)) return this.true;
    if (a.op !== '&' || b.op !== '&') return undefined;
    for (const [shared, own] of [a.args, [a.args[1], a.args[0]] as const]) {
      const other = b.args[0] === shared ? b.args[1] : b.args[1] === shared ? b.args[0] : undefined;
      if (other && isTruth(shared) && isTruth(own) && isTruth(other) && this.opposite(own, other)) return shared;
    }
    return undefined;
  }
}

/** Every term that these are made of, each after its operands. */
export function partsOf(roots: readonly Term[]): Term[] {
  const byId = new Array<Term | undefined>(roots.reduce((count, { id }) => Math.max(count, id + 1), 0));
  for (const root of roots) byId[root.id] = root;
  for (let id = byId.length - 1; id >= 0; id--) for (const operand of byId[id]?.args ?? []) byId[operand.id] = operand;
  return byId.filter((term) => term !== undefined);
}

/** Makes a function that gives the values of `roots` for concrete inputs. */
export function evaluator(roots: readonly Term[]): (input: (name: string) => bigint) => bigint[] {
  const parts = partsOf(roots);
  return (input) => {
    const values = new Array<bigint | undefined>((parts.at(-1)?.id ?? 0) + 1);
    const of = (term: Term): bigint => values[term.id] ?? term.low;
    for (const part of parts) {
      if (part.op === 'input') values[part.id] = input(part.name);
      else if (part.op === 'wrap') values[part.id] = wrapped(of(part.args[0]), part.layout);
      else if (part.op === 'if') values[part.id] = of(part.args[of(part.args[0]) ? 1 : 2]);
      else if (part.op !== 'constant') values[part.id] = OPERATORS[part.op].apply(of(part.args[0]), of(part.args[1]));
    }
    return roots.map(of);
  };
}

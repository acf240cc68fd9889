import { smtInteger } from '../../../toolchain/z3.js';

type Binary = (a: bigint, b: bigint) => bigint;

const bit = (truth: boolean): bigint => (truth ? 1n : 0n);

/**
 * Ada's operators on unbounded integers, each for Node and for the solver. Booleans are 0 and 1.
 * Division by zero gives 0 in both, and the compiled predicate then reports it.
 */
const OPERATORS = {
  add: [(a, b) => a + b, '(+ a b)'],
  subtract: [(a, b) => a - b, '(- a b)'],
  multiply: [(a, b) => a * b, '(* a b)'],
  divide: [(a, b) => b && a / b, '(ite (= b 0) 0 (ite (>= a 0) (div a b) (- (div (- a) b))))'],
  rem: [(a, b) => b && a % b, '(ite (= b 0) 0 (ite (>= a 0) (mod a b) (- (mod (- a) b))))'],
  mod: [(a, b) => b && ((a % b) + b) % b, '(ite (= b 0) 0 (ite (> b 0) (mod a b) (- (mod (- a) b))))'],
  distance: [(a, b) => (a < b ? b - a : a - b), '(ite (< a b) (- b a) (- a b))'],
  min: [(a, b) => (a < b ? a : b), '(ite (< a b) a b)'],
  max: [(a, b) => (a < b ? b : a), '(ite (< a b) b a)'],
  less: [(a, b) => bit(a < b), '(ite (< a b) 1 0)'],
  equal: [(a, b) => bit(a === b), '(ite (= a b) 1 0)'],
  and: [(a, b) => a && b, '(ite (and (= a 1) (= b 1)) 1 0)'],
  or: [(a, b) => a || b, '(ite (or (= a 1) (= b 1)) 1 0)'],
} satisfies Record<string, [Binary, string]>;

export type PredicateOperator = keyof typeof OPERATORS;

/** A constant, a scalar input by its position, a choice, or an operation. */
export type PredicateTerm =
  | bigint
  | number
  | readonly ['if', PredicateTerm, PredicateTerm, PredicateTerm]
  | readonly [PredicateOperator, PredicateTerm, PredicateTerm];

/** The value of each scalar input, as its position in its type. */
export type Point = readonly bigint[];

export const SMT_OPERATORS = Object.entries(OPERATORS)
  .map(([name, [, body]]) => `(define-fun ada-${name} ((a Int) (b Int)) Int ${body})`)
  .join('\n');

export const smtInput = (index: number): string => `x${index}`;

export function termToSmt(term: PredicateTerm): string {
  if (typeof term === 'bigint') return smtInteger(term);
  if (typeof term === 'number') return smtInput(term);
  const [first, second] = [termToSmt(term[1]), termToSmt(term[2])];
  return term[0] === 'if'
    ? `(ite (= ${first} 1) ${second} ${termToSmt(term[3])})`
    : `(ada-${term[0]} ${first} ${second})`;
}

export function predicateEvaluator(term: PredicateTerm): (point: Point) => bigint {
  if (typeof term === 'bigint') return () => term;
  if (typeof term === 'number') return (point) => point[term] ?? 0n;
  const [first, second] = [predicateEvaluator(term[1]), predicateEvaluator(term[2])];
  if (term[0] === 'if') {
    const third = predicateEvaluator(term[3]);
    return (point) => (first(point) ? second(point) : third(point));
  }
  const operate: Binary = OPERATORS[term[0]][0];
  return (point) => operate(first(point), second(point));
}

/** Whether it has at most so many nodes when it is written out. */
export function hasAtMostNodes(term: PredicateTerm, nodes: number): boolean {
  const found = [term];
  for (const part of found)
    if (typeof part === 'object' && found.push(...(part.slice(1) as PredicateTerm[])) > nodes) return false;
  return true;
}

export function constantsIn(term: PredicateTerm): bigint[] {
  if (typeof term !== 'object') return typeof term === 'bigint' ? [term] : [];
  const [, ...operands] = term;
  return operands.flatMap(constantsIn);
}

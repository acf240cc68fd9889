import type { Operator } from './operators.js';
import { isTruth, partsOf, type Term } from './terms.js';

/** One way to put terms to the solver. */
export interface Encoding {
  tactic: string;
  declare(input: Term): string;
  /** A term that is no constant, input or logical formula. Nothing if this encoding cannot say it. */
  define(term: CompoundTerm): string | undefined;
  /** Whether a truth value that is not a formula is 1. */
  isOne(symbol: string): string;
  fromModel(value: bigint, input: Term): bigint;
}

export type CompoundTerm = Exclude<Term, { op: 'constant' | 'input' }>;

const LOGICAL: Partial<Record<Operator, string>> = { '&': 'and', '|': 'or', '^': 'xor' };

export const symbolOf = (term: Term): string => `t${term.id}`;
const isLogical = (term: Term): boolean => term.op in LOGICAL && term.args.every(isTruth);

/** Whether its symbol is of sort Bool. */
export const isFormula = (term: Term): boolean => term.op === '<' || term.op === '=' || isLogical(term);

export function formula(term: Term, encoding: Encoding): string {
  if (term.op === 'constant') return String(term.low === 1n);
  return isFormula(term) ? symbolOf(term) : encoding.isOne(symbolOf(term));
}

/** SMT-LIB commands that declare the inputs, each within its range, and assert the condition. */
export function assertion(condition: Term, inputs: readonly Term[], encoding: Encoding): string | undefined {
  const bindings: string[] = [];
  for (const term of partsOf([condition])) {
    if (term.op === 'constant' || term.op === 'input') continue;
    const text = isLogical(term)
      ? `(${LOGICAL[term.op as Operator] ?? ''} ${term.args.map((part) => formula(part, encoding)).join(' ')})`
      : encoding.define(term);
    if (text === undefined) return undefined;
    bindings.push(`(let ((${symbolOf(term)} ${text}))\n`);
  }
  const asserted = `(assert ${bindings.join('')}${formula(condition, encoding)}${')'.repeat(bindings.length)})`;
  return [...inputs.map((input) => encoding.declare(input)), asserted].join('\n');
}

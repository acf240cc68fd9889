import { smtInteger } from '../../../toolchain/z3.js';
import { formula, isFormula, symbolOf, type Encoding } from './smt.js';
import { isConstant, type Term } from './terms.js';

function integer(term: Term): string {
  if (term.op === 'constant') return smtInteger(term.low);
  return isFormula(term) ? `(ite ${symbolOf(term)} 1 0)` : symbolOf(term);
}

/** Terms as the integers that they are, which suits division far better than bits do. Most bitwise work is beyond it. */
export const INTEGERS: Encoding = {
  tactic: '(then simplify smt)',
  isOne: (symbol) => `(= ${symbol} 1)`,
  fromModel: (value) => value,

  declare: (input) =>
    `(declare-const ${symbolOf(input)} Int)(assert (<= ${smtInteger(input.low)} ${symbolOf(input)} ${smtInteger(input.high)}))`,

  define(term) {
    if (term.op === 'if')
      return `(ite ${formula(term.args[0], INTEGERS)} ${integer(term.args[1])} ${integer(term.args[2])})`;
    const x = integer(term.args[0]);
    if (term.op === 'wrap') {
      const low = smtInteger(term.low);
      const inRange = `(<= ${low} ${x} ${smtInteger(term.high)})`;
      return `(ite ${inRange} ${x} (+ ${low} (mod (- ${x} ${low}) ${term.high - term.low + 1n})))`;
    }
    const [a, b] = term.args;
    const y = integer(b);
    // SMT-LIB's remainder is never negative, where Ada's has the sign of the dividend.
    const towardZero = (op: string): string =>
      a.low >= 0n ? `(${op} ${x} ${y})` : `(ite (< ${x} 0) (- (${op} (- ${x}) ${y})) (${op} ${x} ${y}))`;
    switch (term.op) {
      case '/':
        return towardZero('div');
      case 'rem':
        return towardZero('mod');
      case 'mod':
        return b.low >= 0n ? `(mod ${x} ${y})` : `(ite (< ${y} 0) (- (mod (- ${x}) ${y})) (mod ${x} ${y}))`;
      case '<<':
      case '>>':
        return isConstant(b) ? `(${term.op === '<<' ? '*' : 'div'} ${x} ${1n << b.low})` : undefined;
      case '&':
        return isConstant(b) && b.low > 0n && (b.low & (b.low + 1n)) === 0n ? `(mod ${x} ${b.low + 1n})` : undefined;
      case '|':
      case '^':
        return undefined;
      default:
        return `(${term.op} ${x} ${y})`;
    }
  },
};

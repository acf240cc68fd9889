import { readExpression, type AdaExpression } from '../../../ada/expression.js';
import { namesUsedIn } from '../../../ada/names.js';
import { tokenize } from '../../../ada/tokens.js';
import { hasAtMostNodes, type PredicateOperator, type PredicateTerm } from './terms.js';

export interface Scalar {
  name: string;
  /** A name for its subtype. */
  type: string;
  /** Its type as the user wrote it, which a predicate may name in a conversion. */
  written: string;
}

/** The value of an integer expression that names no input, from the compiled program. Undefined if it raises. */
export type Constants = (ada: string) => bigint | undefined;

const BOOLEAN = 'Boolean';
const UNIVERSAL = '';
const MAX_POWER = 8n;
/** A larger predicate is left to the compiled one. A power or a mask repeats its operand, so nodes can far exceed tokens. */
const MAX_TOKENS = 4000;
const MAX_NODES = 20_000;
const COMPARISONS: Record<string, ((a: PredicateTerm, b: PredicateTerm) => PredicateTerm) | undefined> = {
  '=': (a, b) => ['equal', a, b],
  '/=': (a, b) => negation(['equal', a, b]),
  '<': (a, b) => ['less', a, b],
  '>=': (a, b) => negation(['less', a, b]),
  '>': (a, b) => ['less', b, a],
  '<=': (a, b) => negation(['less', b, a]),
};
const RELATIONS = [...Object.keys(COMPARISONS), 'in'];
const ARITHMETIC: Record<string, PredicateOperator | undefined> = {
  '+': 'add',
  '-': 'subtract',
  '*': 'multiply',
  '/': 'divide',
  mod: 'mod',
  rem: 'rem',
};
const STANDARD_TYPE = /^((short_|long_)*integer|natural|positive|(interfaces\.)?(integer|unsigned)_\d+)$/i;

class Untranslatable extends Error {}

const positionOf = (ada: string, type: string): string => (type === UNIVERSAL ? `(${ada})` : `${type}'Pos ((${ada}))`);
const negation = (term: PredicateTerm): PredicateTerm => ['equal', term, 0n];

/** `term and mask`, one run of ones at a time. */
function masked(term: PredicateTerm, mask: bigint): PredicateTerm {
  const bits = Array.from(mask.toString(2)).reverse().join('');
  return [...bits.matchAll(/1+/g)].reduce<PredicateTerm>((sum, { 0: run, index }) => {
    const unit = 1n << BigInt(index);
    return ['add', sum, ['multiply', ['mod', ['divide', term, unit], 1n << BigInt(run.length)], unit]];
  }, 0n);
}

class Translator {
  constructor(
    private readonly scalars: readonly Scalar[],
    private readonly constants: Constants,
  ) {}

  term(expression: AdaExpression, type: string): PredicateTerm {
    if (expression.kind === 'literal') return expression.value;
    if (this.isClosed(expression)) return this.constant(positionOf(expression.text, type));
    if (expression.kind === 'name') return this.named(expression.name, expression.args);
    if (expression.kind === 'other') throw new Untranslatable();
    const { operator, operands } = expression;
    const [left, right, third] = operands as [AdaExpression, AdaExpression, AdaExpression];
    if (operator === 'if') return ['if', this.term(left, BOOLEAN), this.term(right, type), this.term(third, type)];
    if (RELATIONS.includes(operator)) return this.relation(operator, left, operands.slice(1));
    const modulus = this.modulusOf(type);
    const a = this.term(left, type);
    const b = operands.length === 1 ? 0n : this.term(right, operator === '**' ? UNIVERSAL : type);
    const result = this.operation(operator, a, b, modulus);
    const wraps = modulus > 2n || (modulus === 2n && !['and', 'or', 'xor', 'not'].includes(operator));
    return wraps ? ['mod', result, modulus] : result;
  }

  private operation(operator: string, a: PredicateTerm, b: PredicateTerm, modulus: bigint): PredicateTerm {
    const arithmetic = ARITHMETIC[operator];
    if (arithmetic) return [arithmetic, a, b];
    if (operator === 'negate') return ['subtract', 0n, a];
    if (operator === 'abs') return ['distance', a, 0n];
    if (operator === '**' && typeof b === 'bigint' && b <= MAX_POWER) {
      return Array.from({ length: Number(b) }).reduce<PredicateTerm>((product) => ['multiply', product, a], 1n);
    }
    if (operator === 'not' && modulus > 0n) return modulus === 2n ? negation(a) : ['subtract', modulus - 1n, a];
    if (modulus === 2n && (operator === 'and' || operator === 'or')) return [operator, a, b];
    if (modulus === 2n && operator === 'xor') return negation(['equal', a, b]);
    const common = typeof b === 'bigint' ? masked(a, b) : typeof a === 'bigint' ? masked(b, a) : undefined;
    if (common === undefined || modulus === 0n || !['and', 'or', 'xor'].includes(operator)) throw new Untranslatable();
    return operator === 'and' ? common : ['subtract', ['add', a, b], ['multiply', operator === 'or' ? 1n : 2n, common]];
  }

  private relation(operator: string, left: AdaExpression, others: AdaExpression[]): PredicateTerm {
    const type = this.firstType([left, ...others]) ?? UNIVERSAL;
    const a = this.term(left, type);
    if (operator === 'in') return others.map((choice) => this.member(a, choice, type)).reduce((x, y) => ['or', x, y]);
    const compare = COMPARISONS[operator];
    if (!compare) throw new Untranslatable();
    return compare(a, this.term(others[0] as AdaExpression, type));
  }

  private member(subject: PredicateTerm, choice: AdaExpression, type: string): PredicateTerm {
    const between = (low: PredicateTerm, high: PredicateTerm): PredicateTerm =>
      negation(['or', ['less', subject, low], ['less', high, subject]]);
    if (choice.kind === 'operation' && choice.operator === '..') {
      return between(...(choice.operands.map((bound) => this.term(bound, type)) as [PredicateTerm, PredicateTerm]));
    }
    if (choice.kind === 'name' && !choice.args && this.isClosed(choice) && !/'(first|last)$/i.test(choice.name)) {
      // The name is of a subtype or of a value. Whichever reading is wrong does not compile, and has no value.
      const prefix = choice.name.replace(/'range$/i, '');
      const ask = (ada: string): bigint | undefined => this.constants(positionOf(ada, type));
      const [low, high] = [ask(`${prefix}'First`), ask(`${prefix}'Last`)];
      const value = prefix === choice.name && !this.isType(prefix) ? ask(prefix) : undefined;
      if (low !== undefined && high !== undefined) return between(low, high);
      if (value === undefined) throw new Untranslatable();
      return ['equal', subject, value];
    }
    return ['equal', subject, this.term(choice, type)];
  }

  private named(name: string, args: AdaExpression[] | undefined): PredicateTerm {
    const [first, second] = args ?? [];
    if (!first) {
      const index = this.indexOf(name);
      if (index < 0) throw new Untranslatable();
      return index;
    }
    const [type = '', attribute] = name.split("'");
    switch (attribute?.toLowerCase()) {
      case undefined:
        if (!this.isType(type)) throw new Untranslatable();
        return this.term(first, this.typeOf(first) ?? UNIVERSAL);
      case '':
      case 'pos':
        return this.term(first, type);
      case 'min':
      case 'max':
        return [attribute.toLowerCase() as PredicateOperator, this.term(first, type), this.term(second ?? first, type)];
      default:
        throw new Untranslatable();
    }
  }

  /** Undefined where the context decides. */
  private typeOf(expression: AdaExpression): string | undefined {
    if (expression.kind === 'literal' || this.isClosed(expression)) return undefined;
    if (expression.kind === 'other') throw new Untranslatable();
    if (expression.kind === 'name') {
      if (!expression.args) return this.scalars[this.indexOf(expression.name)]?.type;
      const [prefix = '', attribute] = expression.name.split("'");
      if (attribute === undefined && !this.isType(prefix)) throw new Untranslatable();
      return attribute?.toLowerCase() === 'pos' ? undefined : prefix;
    }
    const { operator, operands } = expression;
    if (RELATIONS.includes(operator)) return BOOLEAN;
    return this.firstType(operator === 'if' ? operands.slice(1) : operator === '**' ? operands.slice(0, 1) : operands);
  }

  private firstType(expressions: AdaExpression[]): string | undefined {
    return expressions.map((expression) => this.typeOf(expression)).find((type) => type !== undefined);
  }

  /** 0 for a signed type. A signed type's base range is symmetric, so only the others start at 0. */
  private modulusOf(type: string): bigint {
    if (type === BOOLEAN) return 2n;
    if (type === UNIVERSAL) return 0n;
    const [first, last] = ['First', 'Last'].map((end) => this.constant(`${type}'Pos (${type}'Base'${end})`));
    return first === 0n ? (last ?? 0n) + 1n : 0n;
  }

  private constant(ada: string): bigint {
    const value = this.constants(ada);
    if (value === undefined) throw new Untranslatable();
    return value;
  }

  private indexOf(name: string): number {
    return this.scalars.findIndex((scalar) => scalar.name.toLowerCase() === name.toLowerCase());
  }

  private isType(name: string): boolean {
    return STANDARD_TYPE.test(name) || this.scalars.some(({ written }) => written.toLowerCase() === name.toLowerCase());
  }

  private isClosed({ text }: AdaExpression): boolean {
    return ![...namesUsedIn(text)].some((name) => this.indexOf(name) >= 0);
  }
}

/** A predicate over scalar inputs as a term, or undefined if it goes beyond arithmetic and logic. */
export function translate(
  predicate: string,
  scalars: readonly Scalar[],
  constants: Constants,
): PredicateTerm | undefined {
  try {
    if (tokenize(predicate).length > MAX_TOKENS) return undefined;
    const term = new Translator(scalars, constants).term(readExpression(predicate), BOOLEAN);
    return hasAtMostNodes(term, MAX_NODES) ? term : undefined;
  } catch (error) {
    if (error instanceof Untranslatable) return undefined;
    throw error;
  }
}

/** What `translate` will ask for. */
export function constantsNeeded(predicate: string, scalars: readonly Scalar[]): string[] {
  const asked = new Set<string>();
  // These answers let the most through: every type is then modular, and every exponent is small.
  translate(predicate, scalars, (ada) => (asked.add(ada), ada.endsWith("'Base'First)") ? 0n : 1n));
  return [...asked];
}

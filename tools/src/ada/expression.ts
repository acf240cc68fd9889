import { TokenCursor } from './token-cursor.js';
import { tokenize, type Token } from './tokens.js';

/** As much of an Ada expression's structure as arithmetic and logic need. `text` is as written. */
export type AdaExpression = { text: string } & (
  | { kind: 'literal'; value: bigint }
  /** A name with its selectors and attributes, and the arguments that follow it if they are plain. */
  | { kind: 'name'; name: string; args?: AdaExpression[] }
  /** `if` has three operands. `in` has the subject, then the choices. `..` is a range. */
  | { kind: 'operation'; operator: string; operands: AdaExpression[] }
  | { kind: 'other' }
);

const LEVELS = [['+', '-', '&'], ['*', '/', 'mod', 'rem'], ['**']];
const MAX_DEPTH = 100;
const MAX_EXPONENT = 200n;

class Unreadable extends Error {}

function integerValue(literal: string): bigint | undefined {
  const [, base = '10', digits, exponent = '0'] =
    /^(?:(\d+)#)?((?<=#)[\da-f]+(?=#)|\d+)#?(?:e\+?(\d+))?$/i.exec(literal.replaceAll('_', '')) ?? [];
  if (digits === undefined || BigInt(exponent) > MAX_EXPONENT) return undefined;
  const value = Array.from(digits).reduce((sum, digit) => sum * BigInt(base) + BigInt(`0x${digit}`), 0n);
  return value * BigInt(base) ** BigInt(exponent);
}

class ExpressionReader {
  private readonly tokens: Token[];
  private readonly cursor: TokenCursor;
  private depth = 0;

  constructor(private readonly source: string) {
    this.tokens = tokenize(source);
    this.cursor = new TokenCursor(this.tokens);
  }

  whole(): AdaExpression {
    const expression = this.expression();
    if (!this.cursor.done) throw new Unreadable();
    return expression;
  }

  private since(start: number): string {
    const last = this.tokens[this.cursor.position - 1];
    return this.source.slice(this.tokens[start]?.offset, last && last.offset + last.text.length);
  }

  private operation(start: number, operator: string, ...operands: AdaExpression[]): AdaExpression {
    return { kind: 'operation', operator, operands, text: this.since(start) };
  }

  private take(...values: string[]): string | undefined {
    return this.cursor.at(...values) ? this.cursor.next()?.value : undefined;
  }

  private expression(): AdaExpression {
    const start = this.cursor.position;
    if (this.take('if')) return this.conditional(start);
    let left = this.relation();
    for (let operator; (operator = this.take('and', 'or', 'xor'));) {
      this.take(operator === 'and' ? 'then' : 'else');
      left = this.operation(start, operator, left, this.relation());
    }
    return left;
  }

  private conditional(start: number): AdaExpression {
    const condition = this.expression();
    if (!this.take('then')) throw new Unreadable();
    const chosen = this.expression();
    const rest = this.cursor.position;
    if (this.take('elsif')) {
      const otherwise = this.conditional(rest);
      return this.operation(start, 'if', condition, chosen, { ...otherwise, text: otherwise.text.slice('els'.length) });
    }
    const otherwise: AdaExpression = this.take('else')
      ? this.expression()
      : { kind: 'literal', value: 1n, text: 'True' };
    return this.operation(start, 'if', condition, chosen, otherwise);
  }

  private relation(): AdaExpression {
    const start = this.cursor.position;
    const left = this.arithmetic(0);
    const comparison = this.take('=', '/=', '<', '<=', '>', '>=');
    if (comparison) return this.operation(start, comparison, left, this.arithmetic(0));
    const negated = this.take('not');
    if (!this.take('in')) return left;
    const choices = [];
    do {
      const from = this.cursor.position;
      const low = this.arithmetic(0);
      choices.push(this.take('..') ? this.operation(from, '..', low, this.arithmetic(0)) : low);
    } while (this.take('|'));
    const membership = this.operation(start, 'in', left, ...choices);
    return negated ? this.operation(start, 'not', membership) : membership;
  }

  private arithmetic(level: number): AdaExpression {
    const start = this.cursor.position;
    const operators = LEVELS[level];
    if (!operators) return this.primary();
    // A sign covers a whole term: -A mod B is -(A mod B).
    const prefix = level === 0 ? this.take('+', '-') : level === 2 ? this.take('abs', 'not') : undefined;
    let left = this.arithmetic(level + 1);
    if (prefix && prefix !== '+') left = this.operation(start, prefix === '-' ? 'negate' : prefix, left);
    for (let operator; (operator = this.take(...operators));) {
      left = this.operation(start, operator, left, this.arithmetic(level + 1));
    }
    return left;
  }

  private primary(): AdaExpression {
    const start = this.cursor.position;
    if (this.cursor.at('(')) {
      const [only, ...more] = this.bracketed() ?? [];
      return only && more.length === 0 ? only : { kind: 'other', text: this.since(start) };
    }
    const token = this.cursor.next();
    if (!token || token.kind === 'symbol') throw new Unreadable();
    const value = token.kind === 'number' ? integerValue(token.text) : undefined;
    if (value !== undefined) return { kind: 'literal', value, text: token.text };
    if (token.kind !== 'word') return { kind: 'other', text: token.text };
    const selectors = (): void => {
      while (this.take('.', "'")) if (!this.cursor.at('(')) this.cursor.next();
    };
    selectors();
    const name = this.since(start).replaceAll(/\s/g, '');
    if (!this.cursor.at('(')) return { kind: 'name', name, text: this.since(start) };
    let args = this.bracketed();
    while (this.cursor.at('.', "'", '(')) {
      args = undefined;
      selectors();
      if (this.cursor.at('(')) this.bracketed();
    }
    return args ? { kind: 'name', name, args, text: this.since(start) } : { kind: 'other', text: this.since(start) };
  }

  /** A list of expressions in brackets. Anything else in brackets is passed over. */
  private bracketed(): AdaExpression[] | undefined {
    const { cursor, depth } = this;
    const start = cursor.position++;
    try {
      if (++this.depth > MAX_DEPTH) throw new Unreadable();
      const items = [];
      do items.push(this.expression());
      while (this.take(','));
      if (this.take(')')) return items;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    } finally {
      this.depth = depth;
    }
    cursor.position = start + 1;
    for (let open = 1; open > 0 && !cursor.done; cursor.next()) open += cursor.at('(') ? 1 : cursor.at(')') ? -1 : 0;
    return undefined;
  }
}

/** Never fails: the compiler judges the text, and what cannot be read here is `other`. */
export function readExpression(text: string): AdaExpression {
  try {
    return new ExpressionReader(text).whole();
  } catch (error) {
    if (error instanceof Unreadable) return { kind: 'other', text };
    throw error;
  }
}

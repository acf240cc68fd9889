import { readExpression, type AdaExpression } from '../../ada/expression.js';
import { namesUsedIn } from '../../ada/names.js';
import type { Entity, Scopes } from '../../ada/scopes.js';
import { TokenCursor } from '../../ada/token-cursor.js';
import { spelling } from '../../ada/tokens.js';
import type { Code } from '../code.js';
import { isDiscrete, isReal, type AdaType } from './description.js';

/** A value that is about to be made, and the conditions that it should meet. */
export interface Wanted {
  type: AdaType;
  /** What the conditions call it. */
  name: string;
  scope: Entity;
  /** The variables that hold the values which are made already, by their names in lower case. */
  known: ReadonlyMap<string, string>;
  /** The names, in lower case, of the values that are made later. */
  later: readonly string[];
  /** For a component: the components of its record that are settled, such as `r.low`. The record is among `known`. */
  settled?: readonly string[];
}

/** A number about the value that a condition can bound: the value itself, a length, a bound or any element. */
interface Term {
  /** The component of `Arbitrary.Values.Wishes`. */
  field: string;
  /** In lower case. */
  spellings: string[];
  /** Absent for a length. */
  type?: AdaType;
}

const MIRRORED: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=', '=': '=', '/=': '/=' };
const NEGATED: Record<string, string> = { '<': '>=', '<=': '>', '>': '<=', '>=': '<', '=': '/=', '/=': '=' };
const SETS: Record<string, string> = {
  '<': 'Below',
  '<=': 'Up_To',
  '>': 'Above',
  '>=': 'From',
  '=': 'Only',
  '/=': 'Except',
};
const MAX_INLINED = 4;
const QUANTIFIED = /^\(?for all (\w+) (?:of (\w+)|in (\w+)'Range) => (.*)$/is;

const operandsOf = (expression: AdaExpression, ...operators: string[]): AdaExpression[] =>
  expression.kind === 'operation' && operators.includes(expression.operator) ? expression.operands : [];
const compact = (text: string): string => text.replaceAll(' ', '').toLowerCase();

/** The expression of a call of an expression function, in terms of the arguments and with its other names in full. */
function inlined(scopes: Scopes, call: AdaExpression, scope: Entity): AdaExpression | undefined {
  const found = call.kind === 'name' && call.args ? scopes.find(call.name, scope) : '';
  if (typeof found === 'string' || call.kind !== 'name' || found.declaration.kind !== 'function') return undefined;
  const { tail, parameters } = found.declaration;
  const cursor = new TokenCursor(tail);
  if (!cursor.accept('is') || !cursor.at('(') || parameters.length !== call.args?.length) return undefined;
  const actuals = call.args.map(({ kind, text }) => (kind === 'operation' ? `(${text})` : text));
  const locals = new Map(parameters.map(({ name }, index) => [name.toLowerCase(), actuals[index] ?? '']));
  return readExpression(scopes.qualify(spelling(cursor.until('with', ';')), found, locals));
}

/** Works out the set that a condition leaves to one term, as an Ada expression. Nothing stands for any number. */
class Narrowing {
  constructor(
    private readonly scopes: Scopes,
    private readonly wanted: Wanted,
    private readonly term: Term,
    /** Names that have no value yet. */
    private readonly open: readonly string[],
  ) {}

  setOf(condition: AdaExpression, holds = true, depth = 0): string | undefined {
    if (condition.kind !== 'operation') {
      if (this.isTerm(condition)) return `Nx_V.Only (${Number(holds)})`;
      const body = depth < MAX_INLINED ? inlined(this.scopes, condition, this.wanted.scope) : undefined;
      return body && this.setOf(body, holds, depth + 1);
    }
    const { operator, operands } = condition;
    const [left, right] = operands as [AdaExpression, AdaExpression];
    if (operator === 'not') return this.setOf(left, !holds, depth);
    if (operator === 'and' || operator === 'or') {
      const sets = operands.flatMap((operand) => this.setOf(operand, holds, depth) ?? []);
      if ((operator === 'and') === holds) return sets.length > 0 ? `(${sets.join(' and ')})` : undefined;
      return sets.length === 2 ? `(${sets.join(' or ')})` : undefined;
    }
    if (operator === 'in') {
      const sets = operands.slice(1).map((choice) => this.choice(left, choice));
      return holds && !sets.includes(undefined) ? `(${sets.join(' or ')})` : undefined;
    }
    const relation = holds ? operator : NEGATED[operator];
    return relation !== undefined && relation in SETS ? this.relation(left, relation, right) : undefined;
  }

  private choice(subject: AdaExpression, choice: AdaExpression): string | undefined {
    const ends = operandsOf(choice, '..');
    if (choice.kind === 'name' && !choice.args && this.isRange(choice.name)) {
      const prefix = choice.name.replace(/'range$/i, '');
      ends.push(readExpression(`${prefix}'First`), readExpression(`${prefix}'Last`));
    }
    const [low, high] = ends;
    if (!low || !high) return this.relation(subject, '=', choice);
    const sets = [this.relation(subject, '>=', low) ?? [], this.relation(subject, '<=', high) ?? []].flat();
    return sets.length > 0 ? `(${sets.join(' and ')})` : undefined;
  }

  private isRange(name: string): boolean {
    const found = this.scopes.find(name, this.wanted.scope);
    if (typeof found !== 'string') return found.declaration.kind.endsWith('type');
    return /'range$|^(natural|positive|\w*integer|\w*character|\w*float)$/i.test(found);
  }

  private relation(left: AdaExpression, relation: string, right: AdaExpression): string | undefined {
    if (this.isKnown(left) && !this.isKnown(right)) return this.relation(right, MIRRORED[relation] ?? '', left);
    if (!this.isKnown(right)) return undefined;
    const [dividend, divisor] = operandsOf(left, 'mod', 'rem');
    if (dividend && divisor && relation === '=' && this.isTerm(dividend) && this.isKnown(divisor))
      return `Nx_V.Every (${this.number(divisor)}, ${this.number(right)})`;
    return this.isolate(left, relation, this.number(right));
  }

  /** Moves all but the term to the other side. */
  private isolate(side: AdaExpression, relation: string, bound: string): string | undefined {
    const { type } = this.term;
    const position = type && isReal(type) ? `Nx_V.Ordinal (${bound})` : bound;
    if (this.isTerm(side)) return `Nx_V.${SETS[relation] ?? ''} (${position})`;
    const mirrored = MIRRORED[relation] ?? '';
    const [inner] = side.kind === 'name' && side.args?.length === 1 && this.isRange(side.name) ? side.args : [];
    if (inner) return this.isolate(inner, relation, bound);
    const [magnitude] = relation.startsWith('<') ? operandsOf(side, 'abs') : [];
    if (magnitude) {
      const sets = [this.isolate(magnitude, relation, bound), this.isolate(magnitude, mirrored, `(-${bound})`)];
      return sets[0] && `(${sets.join(' and ')})`;
    }
    const [a, b] = operandsOf(side, '+', '-', '*');
    if (!a || !b || side.kind !== 'operation' || this.isKnown(a) === this.isKnown(b)) return undefined;
    const [rest, other] = this.isKnown(b) ? [a, this.number(b)] : [b, this.number(a)];
    if (side.operator === '*') return relation === '=' ? this.isolate(rest, '=', `(${bound} / ${other})`) : undefined;
    if (side.operator === '+') return this.isolate(rest, relation, `(${bound} - ${other})`);
    return rest === a
      ? this.isolate(a, relation, `(${bound} + ${other})`)
      : this.isolate(b, mirrored, `(${other} - ${bound})`);
  }

  /** Sums are worked out in a type in which they cannot overflow. */
  private number(expression: AdaExpression): string {
    const [a, b] = operandsOf(expression, '+', '-');
    if (a && b && expression.kind === 'operation')
      return `(${this.number(a)} ${expression.operator} ${this.number(b)})`;
    const { type } = this.term;
    const text = this.scopes.qualify(expression.text, this.wanted.scope, this.wanted.known);
    if (type && isReal(type)) return `Long_Float (${text})`;
    if (!type || type.shape.kind === 'integer') return `Nx_V.Number (${text})`;
    return `Nx_V.Number (${type.text.replace(/ .*/, '')}'Pos (${text}))`;
  }

  private isTerm({ text }: AdaExpression): boolean {
    return this.term.spellings.includes(compact(text));
  }

  private isKnown({ text }: AdaExpression): boolean {
    const { settled = [] } = this.wanted;
    const used = namesUsedIn(text.replaceAll(/[\w.]+/g, (name) => (settled.includes(name.toLowerCase()) ? '0' : name)));
    return !this.open.some((name) => used.has(name));
  }
}

function termsOf({ type, name }: Wanted): Term[] {
  const own = name.toLowerCase();
  if (isDiscrete(type) || isReal(type)) return [{ field: 'Value', spellings: [own], type }];
  if (type.shape.kind !== 'array' || type.shape.indexes.length > 1) return [];
  const [index] = type.shape.indexes;
  return ['Length', 'First', 'Last'].map((field) => ({
    field,
    spellings: [`${own}'${field.toLowerCase()}`],
    type: field === 'Length' ? undefined : index,
  }));
}

function conjunctsOf(scopes: Scopes, condition: AdaExpression, scope: Entity, depth = 0): AdaExpression[] {
  const body = depth < MAX_INLINED ? inlined(scopes, condition, scope) : undefined;
  if (body) return conjunctsOf(scopes, body, scope, depth + 1);
  const parts = operandsOf(condition, 'and');
  return parts.length > 0 ? parts.flatMap((part) => conjunctsOf(scopes, part, scope, depth)) : [condition];
}

/** Each field of the wishes that a condition narrows, with the set. */
function fieldsNarrowed(scopes: Scopes, wanted: Wanted, condition: AdaExpression): [string, string | undefined][] {
  const { type, name, later } = wanted;
  const open = [name.toLowerCase().replace(/\..*/, ''), ...later];
  const [, each = '', over, range, body] = QUANTIFIED.exec(condition.text.replace(/^\((.*)\)$/s, '$1')) ?? [];
  if (body === undefined)
    return termsOf(wanted).map((term) => [term.field, new Narrowing(scopes, wanted, term, open).setOf(condition)]);
  if (type.shape.kind !== 'array' || (over ?? range)?.toLowerCase() !== name.toLowerCase()) return [];
  const term = {
    field: 'Value',
    spellings: [compact(over ? each : `${name}(${each})`)],
    type: type.shape.element.type,
  };
  return [['Value', new Narrowing(scopes, wanted, term, [...open, each.toLowerCase()]).setOf(readExpression(body))]];
}

/**
 * Statements that narrow the variable `Nx_W` to what a precondition or a predicate asks of a value. They only steer:
 * the condition itself still judges, so one that does not compile, or raises, is left out.
 */
export function wishStatements(scopes: Scopes, wanted: Wanted, condition: string): Code[] {
  // `A or else raise E` asks for A.
  const text = condition.replaceAll(/ or else raise [\w.]+( with "[^"]*")?/gi, '');
  return conjunctsOf(scopes, readExpression(text), wanted.scope)
    .flatMap((conjunct) => fieldsNarrowed(scopes, wanted, conjunct))
    .flatMap(([field, set]) =>
      set === undefined
        ? []
        : { oneOf: [`begin Nx_W.${field} := Nx_W.${field} and ${set}; exception when others => null; end;`, 'null;'] },
    );
}

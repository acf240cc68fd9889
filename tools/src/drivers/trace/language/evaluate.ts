import { limit } from './limits.js';
import { LOOK_UPS, VDM_OPERATORS } from './operators.js';
import type { Binder, Definition, TraceExpression, Pattern } from './syntax.js';
import { TraceError } from './trace-error.js';
import { compound, itemsOf, mismatch, sizeOf, truthOf, type TraceValue } from './values.js';

/** The innermost binding of a name, with those around it. Names are in lower case, since Ada ignores case. */
export interface TraceScope {
  name: string;
  value: TraceValue;
  outer: TraceScope | undefined;
}

export function lookUp(scope: TraceScope | undefined, name: string): TraceValue | undefined {
  while (scope && scope.name !== name) scope = scope.outer;
  return scope?.value;
}

const NO_MATCH = null;
type Matched = TraceScope | undefined | typeof NO_MATCH;

function match(pattern: Pattern, value: TraceValue, scope: Matched): Matched {
  if (scope === NO_MATCH || pattern === '-') return scope;
  if (typeof pattern === 'string') return { name: pattern.toLowerCase(), value, outer: scope };
  if (typeof value !== 'object' || value.kind !== pattern.kind || value.items.length !== pattern.parts.length)
    return NO_MATCH;
  return pattern.parts.reduce<Matched>(
    (inner, part, index) => match(part, value.items[index] as TraceValue, inner),
    scope,
  );
}

/** Every way to give a binder's patterns a value, by number. The first pattern changes fastest. */
export interface Bindings {
  count: number;
  /** Null where a value does not fit its pattern. */
  at: (index: number, scope: TraceScope | undefined) => Matched;
}

/** For `and`, `or` and `=>`: the left value that settles the result, and that result. */
const SHORT_CIRCUITS: Record<string, [boolean, boolean] | undefined> = {
  and: [false, false],
  or: [true, true],
  '=>': [false, true],
};

/** One at a time, so that a limit stops it before memory fills. */
function* mapped<T>(items: Iterable<T>, map: (item: T) => TraceValue): Generator<TraceValue> {
  for (const item of items) yield map(item);
}

export class Evaluator {
  private readonly spent = { bindings: 0, work: 0 };
  private isCounting = true;

  /** `types` has the values of each type that is bound over. */
  constructor(private readonly types: ReadonlyMap<string, readonly TraceValue[]>) {}

  /** Counts bindings that are about to be tried, or other work. */
  spend(kind: 'bindings' | 'work', amount: number): void {
    if (this.isCounting) limit(kind, (this.spent[kind] += amount));
  }

  /** For work that is done again, and has been counted once. */
  stopCounting(): void {
    this.isCounting = false;
  }

  bindings({ patterns, from }: Binder, outer: TraceScope | undefined): Bindings {
    const values =
      from.kind === 'type'
        ? from.members.flatMap((member) => (typeof member === 'string' ? (this.types.get(member) ?? []) : [member]))
        : itemsOf(this.evaluate(from.of, outer), from.kind);
    if (from.kind === 'type') this.spend('work', values.length);
    const valueFor = (index: number, position: number): TraceValue =>
      values[Math.floor(index / values.length ** position) % values.length] as TraceValue;
    return {
      count: values.length ** patterns.length,
      at: (index, scope) =>
        patterns.reduce<Matched>((inner, pattern, position) => match(pattern, valueFor(index, position), inner), scope),
    };
  }

  define(definitions: readonly Definition[], outer: TraceScope | undefined): TraceScope | undefined {
    return definitions.reduce((scope, definition) => {
      const value = this.evaluate(definition.value, scope);
      const inner = match(definition.pattern, value, scope);
      if (inner === NO_MATCH) throw mismatch('a value that fits the pattern', value);
      return inner;
    }, outer);
  }

  holds(condition: TraceExpression | null, scope: TraceScope | undefined): boolean {
    return condition === null || truthOf(this.evaluate(condition, scope));
  }

  evaluate(expression: TraceExpression, scope: TraceScope | undefined): TraceValue {
    switch (expression.kind) {
      case 'literal':
        return expression.value;
      case 'name':
        return lookUp(scope, expression.name.toLowerCase()) ?? refuseName(expression.name);
      case 'operation':
        return this.operate(expression.operator, expression.operands, scope);
      case 'if':
        return this.evaluate(this.holds(expression.condition, scope) ? expression.then : expression.otherwise, scope);
      case 'let':
        return this.evaluate(expression.body, this.define(expression.definitions, scope));
      case 'collection':
        return compound(
          expression.of,
          mapped(expression.items, (item) => this.evaluate(item, scope)),
        );
      case 'comprehension': {
        const accepted = this.accepted(expression.binders, expression.condition, scope);
        return compound(
          expression.of,
          mapped(accepted, (inner) => this.evaluate(expression.item, inner)),
        );
      }
      case 'forall':
      case 'exists': {
        const wanted = expression.kind === 'exists';
        return this.accepted(expression.binders, expression.condition, scope, wanted).next().done !== wanted;
      }
      default: {
        const found = compound(
          'set',
          mapped(this.accepted(expression.binders, expression.condition, scope), (inner) => boundValues(inner, scope)),
        );
        if (expression.kind === 'exists1') return found.items.length === 1;
        if (found.items.length !== 1) throw mismatch('one value for iota', found);
        return found.items[0] as TraceValue;
      }
    }
  }

  private operate(operator: string, operands: readonly TraceExpression[], scope: TraceScope | undefined): TraceValue {
    const shortCircuit = SHORT_CIRCUITS[operator];
    if (shortCircuit) {
      const [left, right] = operands as [TraceExpression, TraceExpression];
      return this.holds(left, scope) === shortCircuit[0] ? shortCircuit[1] : this.holds(right, scope);
    }
    const values = operands.map((operand) => this.evaluate(operand, scope)) as [TraceValue, TraceValue, TraceValue];
    const result = (VDM_OPERATORS[operator] as (typeof VDM_OPERATORS)[string])(...values);
    if (!LOOK_UPS.has(operator)) this.spend('work', sizeOf(values[0]) + sizeOf(result));
    return result;
  }

  /** The scopes in which the condition is as `wanted`. */
  private *accepted(
    binders: readonly Binder[],
    condition: TraceExpression | null,
    outer: TraceScope | undefined,
    wanted = true,
  ): Generator<TraceScope | undefined> {
    const all = binders.map((binder) => this.bindings(binder, outer));
    const total = all.reduce((product, { count }) => product * count, 1);
    this.spend('bindings', total);
    for (let index = 0; index < total; index++) {
      let scope: Matched = outer;
      let rest = index;
      for (const { count, at } of all) {
        if (scope !== NO_MATCH) scope = at(rest % count, scope);
        rest = Math.floor(rest / count);
      }
      if (scope !== NO_MATCH && this.holds(condition, scope) === wanted) yield scope;
    }
  }
}

/** The bindings that `inner` adds to `outer`, in the order made. */
export function addedBindings(inner: TraceScope | undefined, outer: TraceScope | undefined): TraceScope[] {
  const added: TraceScope[] = [];
  for (; inner && inner !== outer; inner = inner.outer) added.push(inner);
  return added.reverse();
}

function boundValues(inner: TraceScope | undefined, outer: TraceScope | undefined): TraceValue {
  const values = addedBindings(inner, outer).map(({ value }) => value);
  return values.length === 1 ? (values[0] as TraceValue) : compound('tuple', values);
}

function refuseName(name: string): never {
  throw new TraceError(
    `no let binds "${name}". The expressions in a let are VDM's and see nothing of Ada: write an enumeration literal as <${name}>`,
    name,
  );
}

import { Random } from '../../../harness/inputs/random.js';
import { TRUTH, type Domain, type Operation } from '../operations/operation.js';
import { greatest, least } from '../symbolic/range.js';
import { call, programOf, type Expression, type Program } from './program.js';

export interface GenerateSettings {
  iterations: number;
  sub_iterations: number;
  int_vars: number;
  bool_vars: number;
  int_scope: number;
  seed: number;
}

/** Each repeat of a program makes the next try larger. Only a package with next to no programs needs this many. */
const MAX_TRIES = 50;

type Locals = readonly Extract<Expression, { kind: 'local' }>[];

/** Draws well-typed expressions of about a given size. */
class Builder {
  /** Those whose every argument can be made, each after the ones that make its arguments. */
  readonly callable: Operation[] = [];
  private readonly random: Random;

  constructor(
    operations: readonly Operation[],
    private readonly settings: GenerateSettings,
  ) {
    this.random = new Random(settings.seed, 'programs');
    const canMake = (domain: Domain): boolean => domain.hasInputs || this.makers(domain).length > 0;
    for (let before = -1; before < this.callable.length;) {
      before = this.callable.length;
      const waiting = operations.filter((operation) => !this.callable.includes(operation));
      this.callable.push(...waiting.filter(({ parameters }) => parameters.every(({ domain }) => canMake(domain))));
    }
  }

  /** A program ends in a result that can be compared, if the package has one. */
  program(size: number): Expression {
    const observers = this.callable.filter(({ comparedBy, result }) => result.range ?? comparedBy !== 'calls');
    const last = this.random.pick(observers.length > 0 ? observers : this.callable);
    return this.compound(last, last.result, size - this.random.below(size / 2), []);
  }

  /** The operation with the simplest arguments there are. */
  simplest(operation: Operation): Expression {
    return this.compound(operation, operation.result, 0, []);
  }

  private makers({ sort }: Domain): Operation[] {
    return this.callable.filter(({ result }) => result.sort === sort);
  }

  private expression(domain: Domain, size: number, locals: Locals): Expression {
    const makers = this.makers(domain);
    const [first] = makers;
    if (size > 2 && first) return this.compound(this.random.pick(makers), domain, size, locals);
    const fitting = locals.filter((local) => local.domain.sort === domain.sort);
    if (fitting.length > 0 && this.random.below(3) > 0) return this.random.pick(fitting);
    return domain.hasInputs || !first ? this.leaf(domain) : this.simplest(first);
  }

  /** An expression of which one path ends in a call of `operation`. */
  private compound(operation: Operation, domain: Domain, size: number, locals: Locals): Expression {
    const form = size < 6 ? -1 : this.random.below(6);
    if (form === 0) {
      const [first = 0, rest = 0] = this.split(size - 1, 2);
      const bound = this.random.pick(this.callable);
      const value = this.compound(bound, bound.result, first, locals);
      const local = { kind: 'local', name: `T${locals.length + 1}`, domain: bound.result } as const;
      const body = this.compound(operation, domain, rest, [...locals, local]);
      return { kind: 'let', name: local.name, value, body, domain };
    }
    if (form === 1) {
      const [first = 0, second = 0, third = 0] = this.split(size - 1, 3);
      const condition = this.expression(TRUTH, first, locals);
      const then = this.compound(operation, domain, second, locals);
      return { kind: 'if', condition, then, else: this.expression(domain, third, locals), domain };
    }
    const sizes = this.split(size - 1, operation.parameters.length);
    const args = operation.parameters.map(({ domain: own }, index) => this.expression(own, sizes[index] ?? 0, locals));
    return call(operation, args);
  }

  private leaf(domain: Domain): Expression {
    const { random, settings } = this;
    const { sort, range, literals } = domain;
    const count = sort === TRUTH.sort ? settings.bool_vars : Math.max(settings.int_vars, range ? 0 : 1);
    if (!range || (count > 0 && random.below(3) > 0)) {
      const stem = sort === TRUTH.sort ? 'B' : sort === 'integer' ? 'I' : `${this.stemOf(sort)}_`;
      return { kind: 'input', name: `${stem}${random.below(count) + 1}`, domain };
    }
    const scope = BigInt(settings.int_scope);
    const [low, high] = literals ? [range.low, range.high] : [greatest(-scope, range.low), least(scope, range.high)];
    return { kind: 'constant', value: low <= high ? random.between(low, high) : range.low, domain };
  }

  private stemOf(sort: string): string {
    const sorts = new Set(this.callable.flatMap(({ parameters }) => parameters.map(({ domain }) => domain.sort)));
    return `V${[...sorts].indexOf(sort) + 1}`;
  }

  private split(size: number, parts: number): number[] {
    const cuts = Array.from({ length: parts - 1 }, () => this.random.below(Math.max(size, 0) + 1));
    return [...cuts.sort((a, b) => a - b), size].map((cut, index, all) => cut - (all[index - 1] ?? 0));
  }
}

/** For each operation that cannot run on inputs alone, a program that builds its arguments, if there is one. */
export function starters(operations: readonly Operation[], settings: GenerateSettings): Program[] {
  const builder = new Builder(operations, settings);
  return builder.callable
    .filter(({ parameters }) => parameters.some(({ domain }) => !domain.hasInputs))
    .map((operation) => programOf(builder.simplest(operation), 'generated'));
}

/** `iterations` rounds of `sub_iterations` programs, all distinct from one another and from `known`. */
export function generate(operations: readonly Operation[], settings: GenerateSettings, known: Program[]): Program[] {
  const builder = new Builder(operations, settings);
  const texts = new Set(known.map(({ text }) => text));
  const programs: Program[] = [];
  const wanted = builder.callable.length > 0 ? settings.iterations * settings.sub_iterations : 0;
  for (let tries = 0; programs.length < wanted && tries < MAX_TRIES; tries++) {
    const round = Math.floor(programs.length / settings.sub_iterations);
    const program = programOf(builder.program(3 + Math.round(round ** 0.8) + tries), 'generated');
    if (texts.has(program.text)) continue;
    texts.add(program.text);
    programs.push(program);
    tries = -1;
  }
  return programs;
}

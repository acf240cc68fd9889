import { Random } from '../../../harness/inputs/random.js';
import { isComparable, TRUTH, type Domain, type Operation } from '../operations/operation.js';
import type { DiffSettings } from '../settings.js';
import { greatest, least } from '../symbolic/range.js';
import { callableOf, type Makers } from './probes.js';
import { call, programOf, type Expression, type Program } from './program.js';

type GenerateSettings = DiffSettings['generate'];

/** Each repeat of a program makes the next try larger. Only a package with next to no programs needs this many. */
const MAX_TRIES = 50;

type Locals = readonly Extract<Expression, { kind: 'local' }>[];

/** Draws well-typed expressions of about a given size. */
class Builder {
  readonly callable: Operation[];
  private readonly makers: Makers;
  /** A program ends in a result that can be compared, if the package has one. */
  private readonly endings: Operation[];
  private readonly sorts: string[];
  private readonly random: Random;

  constructor(
    operations: readonly Operation[],
    private readonly settings: GenerateSettings,
  ) {
    this.random = new Random(settings.seed, 'programs');
    ({ callable: this.callable, makers: this.makers } = callableOf(operations));
    this.endings = this.callable.some(isComparable) ? this.callable.filter(isComparable) : this.callable;
    this.sorts = [...new Set(this.callable.flatMap(({ parameters }) => parameters.map(({ domain }) => domain.sort)))];
  }

  program(size: number): Expression {
    const last = this.random.pick(this.endings);
    return this.compound(last, last.result, size - this.random.below(size / 2), []);
  }

  private expression(domain: Domain, size: number, locals: Locals): Expression {
    const makers = this.makers.get(domain.sort) ?? [];
    const [first] = makers;
    if (size > 2 && first) return this.compound(this.random.pick(makers), domain, size, locals);
    const fitting = locals.filter((local) => local.domain.sort === domain.sort);
    if (fitting.length > 0 && this.random.below(3) > 0) return this.random.pick(fitting);
    return domain.hasInputs || !first ? this.leaf(domain) : this.compound(first, first.result, 0, []);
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
      const stem = sort === TRUTH.sort ? 'B' : sort === 'integer' ? 'I' : `V${this.sorts.indexOf(sort) + 1}_`;
      return { kind: 'input', name: `${stem}${random.below(count) + 1}`, domain };
    }
    const scope = BigInt(settings.int_scope);
    const [low, high] = literals ? [range.low, range.high] : [greatest(-scope, range.low), least(scope, range.high)];
    return { kind: 'constant', value: low <= high ? random.between(low, high) : range.low, domain };
  }

  private split(size: number, parts: number): number[] {
    const cuts = Array.from({ length: parts - 1 }, () => this.random.below(Math.max(size, 0) + 1));
    return [...cuts.sort((a, b) => a - b), size].map((cut, index, all) => cut - (all[index - 1] ?? 0));
  }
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

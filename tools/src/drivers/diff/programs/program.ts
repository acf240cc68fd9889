import { capitalised } from '../../../ada/names.js';
import type { Value } from '../sides/values.js';
import { widest, type Domain, type Operation } from '../operations/operation.js';
import { greatest, least, type Range } from '../symbolic/range.js';

export type Expression = { domain: Domain } & (
  | { kind: 'constant'; value: bigint }
  | { kind: 'input'; name: string }
  | { kind: 'local'; name: string }
  | { kind: 'call'; operation: Operation; args: Expression[] }
  | { kind: 'let'; name: string; value: Expression; body: Expression }
  | { kind: 'if'; condition: Expression; then: Expression; else: Expression }
);

export interface ProgramInput {
  name: string;
  /** Wide enough for every place where the program uses it. */
  domain: Domain;
  /** The values that all those places take, if there are any. Most samples are drawn from them. */
  accepted?: Range;
}

export interface Program {
  body: Expression;
  inputs: ProgramInput[];
  origin: 'operation' | 'written' | 'generated';
  text: string;
  /** Inputs on which the sides are known to differ. */
  witness?: Value[];
  /** In nodes. */
  size: number;
  /** Those that it calls. */
  operations: Operation[];
}

export function childrenOf(node: Expression): Expression[] {
  if (node.kind === 'call') return node.args;
  if (node.kind === 'let') return [node.value, node.body];
  return node.kind === 'if' ? [node.condition, node.then, node.else] : [];
}

export const nodesOf = (node: Expression): Expression[] => [node, ...childrenOf(node).flatMap(nodesOf)];

export function call(operation: Operation, args: Expression[]): Expression {
  return { kind: 'call', operation, args, domain: operation.result };
}

/** Makes a function that gives a name each time: the stem, with a number once that is taken. */
export function inputNamer(): (stem: string) => string {
  const taken = new Set<string>();
  return (stem) => {
    let name = stem;
    for (let count = 2; taken.has(name.toLowerCase()); count++) name = `${stem}${count}`;
    taken.add(name.toLowerCase());
    return name;
  };
}

/** `last`, after some calls that are made for what they do to the state. */
export function sequence(earlier: Expression[], last: Expression, fresh: (stem: string) => string): Expression {
  return earlier
    .map((value) => ({ name: fresh('T'), value }))
    .reduceRight<Expression>((body, binding) => ({ kind: 'let', ...binding, body, domain: last.domain }), last);
}

/** A discrete value as Ada spells it. */
export function spell(value: bigint, { literals }: Domain): string {
  const literal = literals?.[Number(value)];
  if (literal === undefined) return String(value);
  return literal.startsWith("'") ? literal : capitalised(literal);
}

export function print(node: Expression): string {
  switch (node.kind) {
    case 'constant':
      return spell(node.value, node.domain);
    case 'call':
      return node.operation.name + (node.args.length > 0 ? ` (${node.args.map(print).join(', ')})` : '');
    case 'let':
      return `(let ${node.name} = ${print(node.value)} in ${print(node.body)})`;
    case 'if':
      return `(if ${print(node.condition)} then ${print(node.then)} else ${print(node.else)})`;
    default:
      return node.name;
  }
}

/** The domain of each `input` node is that of the place where it stands. */
export function programOf(body: Expression, origin: Program['origin']): Program {
  const nodes = nodesOf(body);
  const uses = new Map<string, [Domain, ...Domain[]]>();
  for (const node of nodes)
    if (node.kind === 'input') uses.set(node.name, [node.domain, ...(uses.get(node.name) ?? [])]);
  const inputs = [...uses].map(([name, domains]): ProgramInput => {
    const ranges = domains.flatMap(({ range }) => range ?? []);
    const domain = widest(domains);
    if (!domain.range) return { name, domain };
    const shared = { low: greatest(...ranges.map(({ low }) => low)), high: least(...ranges.map(({ high }) => high)) };
    return { name, domain, accepted: shared.low <= shared.high ? shared : domain.range };
  });
  const operations = [...new Set(nodes.flatMap((node) => (node.kind === 'call' ? [node.operation] : [])))];
  return { body, inputs, origin, text: print(body), size: nodes.length, operations };
}

/** An operation on inputs of its own. */
export function alone(operation: Operation): Program {
  const args = operation.parameters.map(({ name, domain }): Expression => ({ kind: 'input', name, domain }));
  return programOf(call(operation, args), 'operation');
}

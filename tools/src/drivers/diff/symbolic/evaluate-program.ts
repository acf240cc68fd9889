import type { Operation } from '../operations/operation.js';
import type { Expression } from '../programs/program.js';
import type { Behaviour, Stop } from './evaluate.js';
import type { Term, Terms } from './terms.js';

export const isUndecided = (stop: Stop): boolean => stop === 'out of fuel' || stop.startsWith('unsupported');

/** What a program does for all inputs, given what each call does. Arguments are evaluated from left to right. */
export function evaluateProgram(
  terms: Terms,
  body: Expression,
  inputs: ReadonlyMap<string, Term>,
  callOf: (operation: Operation, args: Term[]) => Behaviour,
): Behaviour {
  const stops = new Map<Stop, Term>();
  let guard = terms.true;
  const visit = (node: Expression, locals: ReadonlyMap<string, Term>): Term => {
    if (guard === terms.false) return terms.false;
    switch (node.kind) {
      case 'constant':
        return terms.constant(node.value);
      case 'input':
        return inputs.get(node.name) as Term;
      case 'local':
        return locals.get(node.name) as Term;
      case 'let':
        return visit(node.body, new Map([...locals, [node.name, visit(node.value, locals)]]));
      case 'if': {
        const condition = terms.not(terms.apply('=', visit(node.condition, locals), terms.false));
        const before = guard;
        guard = terms.and(before, condition);
        const [then, afterThen] = [visit(node.then, locals), guard];
        guard = terms.and(before, terms.not(condition));
        const otherwise = visit(node.else, locals);
        guard = terms.or(afterThen, guard);
        return terms.if(condition, then, otherwise);
      }
      case 'call': {
        const args = node.args.map((argument) => visit(argument, locals));
        if (guard === terms.false) return terms.false;
        const called = callOf(node.operation, args);
        for (const [stop, when] of called.stops) {
          const here = terms.and(guard, when);
          if (here !== terms.false) stops.set(stop, terms.or(stops.get(stop) ?? terms.false, here));
        }
        guard = terms.and(guard, called.returns);
        return called.value;
      }
    }
  };
  const value = visit(body, new Map());
  return { returns: guard, value, stops };
}

/** The inputs for which both outcomes are known, and differ. */
export function difference(terms: Terms, a: Behaviour, b: Behaviour): Term {
  const endings = (behaviour: Behaviour): [string, Term][] => [
    ['returns', behaviour.returns],
    ...[...behaviour.stops].filter(([stop]) => !isUndecided(stop)),
  ];
  const [ours, theirs] = [new Map(endings(a)), new Map(endings(b))];
  const unlike = [...ours].filter(([ending, when]) => theirs.get(ending) !== when);
  const otherEndings = unlike.map(([ending, when]) =>
    terms.and(when, terms.or(...[...theirs].flatMap(([other, also]) => (other === ending ? [] : [also])))),
  );
  return terms.or(terms.and(a.returns, b.returns, terms.not(terms.apply('=', a.value, b.value))), ...otherEndings);
}

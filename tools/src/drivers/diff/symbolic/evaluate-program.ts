import type { Operation } from '../operations/operation.js';
import type { Expression } from '../programs/program.js';
import { addStop, type Behaviour, type Stop } from './behaviour.js';
import type { Term, Terms } from './terms.js';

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
        for (const [stop, when] of called.stops) addStop(terms, stops, stop, terms.and(guard, when));
        guard = terms.and(guard, called.returns);
        return called.value;
      }
    }
  };
  const value = visit(body, new Map());
  return { returns: guard, value, stops };
}

import { addedBindings, Evaluator, type Scope } from '../language/evaluate.js';
import type { Trace } from '../language/syntax.js';
import type { Value } from '../language/values.js';
import { choice, permutation, repeat, sequence, single, type Space } from './spaces.js';
import { bindingStep, SKIP, type Forms } from './steps.js';

/** The cases of a trace. `forms` gains every call that one of them makes. */
export function expand(name: string, trace: Trace, forms: Forms, types: ReadonlyMap<string, readonly Value[]>): Space {
  const evaluator = new Evaluator(types);

  const under = (inner: Scope | undefined, outer: Scope | undefined, body: Trace): Space =>
    sequence([...addedBindings(inner, outer).map((binding) => single(bindingStep(binding))), spaceOf(body, inner)]);

  function spaceOf(part: Trace, scope: Scope | undefined): Space {
    const each = (parts: Trace[]): Space[] => parts.map((inner) => spaceOf(inner, scope));
    switch (part.kind) {
      case 'call':
        return single(forms.step(name, part, scope));
      case 'sequence':
        return sequence(each(part.parts));
      case 'permutation':
        return permutation(each(part.parts));
      case 'choice':
        return choice(part.parts.length, (position) => spaceOf(part.parts[position] as Trace, scope));
      case 'repeat':
        return repeat(spaceOf(part.body, scope), part.from, part.to);
      case 'define':
        return under(evaluator.define(part.definitions, scope), scope, part.body);
      case 'bind': {
        const { count, at } = evaluator.bindings(part.binder, scope);
        if (count === 0) return single(SKIP);
        evaluator.spend(count);
        return choice(count, (position) => {
          const inner = at(position, scope);
          return inner !== null && evaluator.holds(part.condition, inner) ? under(inner, scope, part.body) : undefined;
        });
      }
    }
  }

  const space = spaceOf(trace, undefined);
  evaluator.stopCounting();
  return space;
}

import { addedBindings, Evaluator, type TraceScope } from '../language/evaluate.js';
import type { Trace } from '../language/syntax.js';
import { sizeOf, type TraceValue } from '../language/values.js';
import { choice, permutation, repeat, sequenceSpace, single, type Space } from './spaces.js';
import { bindingStep, SKIP, type Forms } from './steps.js';

/** In characters. A longer call holds a large value, which takes time to write out. */
const USUAL_CALL = 200;

/** The cases of a trace. `forms` gains every call that one of them makes. */
export function expand(
  name: string,
  trace: Trace,
  forms: Forms,
  types: ReadonlyMap<string, readonly TraceValue[]>,
): Space {
  const evaluator = new Evaluator(types);

  function under(inner: TraceScope | undefined, outer: TraceScope | undefined, body: Trace): Space {
    const added = addedBindings(inner, outer);
    for (const { value } of added) evaluator.spend('work', sizeOf(value));
    return sequenceSpace([...added.map((binding) => single(bindingStep(binding))), spaceOf(body, inner)]);
  }

  function spaceOf(part: Trace, scope: TraceScope | undefined): Space {
    evaluator.spend('work', 1);
    const each = (parts: Trace[]): Space[] => parts.map((inner) => spaceOf(inner, scope));
    switch (part.kind) {
      case 'call': {
        const step = forms.step(name, part, scope);
        evaluator.spend('work', Math.max(0, step.key.length - USUAL_CALL));
        return single(step);
      }
      case 'sequence':
        return sequenceSpace(each(part.parts));
      case 'permutation':
        return permutation(each(part.parts));
      case 'choice':
        return choice(part.parts.length, (position) => spaceOf(part.parts[position] as Trace, scope));
      case 'repeat': {
        const repeated = repeat(spaceOf(part.body, scope), part.from, part.to);
        evaluator.spend('work', part.to - part.from);
        return repeated;
      }
      case 'define':
        return under(evaluator.define(part.definitions, scope), scope, part.body);
      case 'bind': {
        const { count, at } = evaluator.bindings(part.binder, scope);
        if (count === 0) return single(SKIP);
        evaluator.spend('bindings', count);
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

import { Evaluator } from '../language/evaluate.js';
import { limit } from '../language/limits.js';
import type { Binder, Trace } from '../language/syntax.js';
import { TraceError } from '../language/trace-error.js';
import type { TraceValue } from '../language/values.js';

/**
 * The fewest cases that a trace can have, going by the sets that name no variable. Expanding takes microseconds for
 * each binding, so this is what refuses an oversized trace at once.
 */
export function fewestCases(trace: Trace, types: ReadonlyMap<string, readonly TraceValue[]>): number {
  const evaluator = new Evaluator(types);
  let bindings = 0;

  function sizeOf(binder: Binder): number {
    try {
      return evaluator.bindings(binder, undefined).count;
    } catch (error) {
      if (error instanceof TraceError) return 0;
      throw error;
    }
  }

  /** `times` is how often the part is expanded, at least. */
  function fewest(part: Trace, times: number): number {
    switch (part.kind) {
      case 'call':
        return 1;
      case 'sequence':
      case 'permutation':
        return part.parts.reduce((product, inner) => product * fewest(inner, times), 1);
      case 'choice':
        return part.parts.reduce((sum, inner) => sum + fewest(inner, times), 0);
      case 'repeat':
        return fewest(part.body, times) ** part.to;
      case 'define':
        return fewest(part.body, times);
      case 'bind': {
        const size = sizeOf(part.binder);
        limit('bindings', (bindings += times * size));
        if (part.condition || part.binder.patterns.some((pattern) => typeof pattern !== 'string')) return 0;
        return size === 0 ? Math.min(1, fewest(part.body, 0)) : size * fewest(part.body, times * size);
      }
    }
  }

  return fewest(trace, 1) || 0;
}

import { hull, type Range } from './range.js';
import type { Term, Terms } from './terms.js';

/** An integer, or a text such as a message or the address of a frame, which is only ever passed on. */
export type SymbolicValue = Term | string;

/** One path through the code, or several that have met. */
export interface State {
  /** The inputs that come this way. */
  guard: Term;
  /** The SSA names of the running subprogram. */
  names: Map<string, SymbolicValue>;
  /** For some of those, the range that they have on this path. */
  bounds: Map<string, Range>;
  /** The components of every frame, by their paths. */
  memory: Map<string, SymbolicValue>;
}

/** Thrown for a construct that the evaluator does not fully understand. */
export class Unsupported extends Error {
  /** `subprogram` holds the construct, where that is not the one being evaluated. */
  constructor(
    message: string,
    readonly subprogram?: string,
  ) {
    super(message);
  }
}

export const newState = (terms: Terms): State => ({
  guard: terms.true,
  names: new Map(),
  bounds: new Map(),
  memory: new Map(),
});

export function fork({ names, bounds, memory }: State, guard: Term): State {
  return { guard, names: new Map(names), bounds: new Map(bounds), memory: new Map(memory) };
}

/** Joins `other` into `state`. What only one of them has set is unset from here on. */
export function join(terms: Terms, state: State, other: State): State {
  for (const name of new Set([...state.bounds.keys(), ...other.bounds.keys()])) {
    const ours = state.bounds.get(name) ?? state.names.get(name);
    const theirs = other.bounds.get(name) ?? other.names.get(name);
    if (typeof ours !== 'object' || typeof theirs !== 'object') state.bounds.delete(name);
    else if (ours !== theirs) state.bounds.set(name, hull([ours, theirs]));
  }
  for (const part of ['names', 'memory'] as const) {
    for (const [key, value] of state[part]) {
      const theirs = other[part].get(key);
      if (theirs === value) continue;
      if (typeof value === 'object' && typeof theirs === 'object')
        state[part].set(key, terms.if(other.guard, theirs, value));
      else state[part].delete(key);
    }
  }
  state.guard = terms.or(state.guard, other.guard);
  return state;
}

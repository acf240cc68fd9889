import type { Collection, TraceValue } from './values.js';

/** A name, `-`, or the parts of a tuple or sequence. */
export type Pattern = string | { kind: 'tuple' | 'seq'; parts: Pattern[] };

export interface Binder {
  patterns: Pattern[];
  from: { kind: 'set' | 'seq'; of: TraceExpression } | { kind: 'type'; members: (TraceValue | string)[] };
}

export interface Definition {
  pattern: Pattern;
  value: TraceExpression;
}

export type TraceExpression =
  | { kind: 'literal'; value: TraceValue }
  | { kind: 'name'; name: string }
  | { kind: 'operation'; operator: string; operands: TraceExpression[] }
  | { kind: 'if'; condition: TraceExpression; then: TraceExpression; otherwise: TraceExpression }
  | { kind: 'let'; definitions: Definition[]; body: TraceExpression }
  | { kind: 'collection'; of: Collection; items: TraceExpression[] }
  | {
      kind: 'comprehension';
      of: Collection;
      item: TraceExpression;
      binders: Binder[];
      condition: TraceExpression | null;
    }
  | { kind: 'forall' | 'exists' | 'exists1' | 'iota'; binders: Binder[]; condition: TraceExpression };

/** Ada text. */
export interface TraceCall {
  kind: 'call';
  text: string;
}

export type Trace =
  | TraceCall
  | { kind: 'sequence' | 'choice' | 'permutation'; parts: Trace[] }
  | { kind: 'repeat'; body: Trace; from: number; to: number }
  | { kind: 'define'; definitions: Definition[]; body: Trace }
  | { kind: 'bind'; binder: Binder; condition: TraceExpression | null; body: Trace };

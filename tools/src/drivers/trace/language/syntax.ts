import type { Collection, Value } from './values.js';

/** A name, `-`, or the parts of a tuple or sequence. */
export type Pattern = string | { kind: 'tuple' | 'seq'; parts: Pattern[] };

export interface Binder {
  patterns: Pattern[];
  from: { kind: 'set' | 'seq'; of: Expression } | { kind: 'type'; members: (Value | string)[] };
}

export interface Definition {
  pattern: Pattern;
  value: Expression;
}

export type Expression =
  | { kind: 'literal'; value: Value }
  | { kind: 'name'; name: string }
  | { kind: 'operation'; operator: string; operands: Expression[] }
  | { kind: 'if'; condition: Expression; then: Expression; otherwise: Expression }
  | { kind: 'let'; definitions: Definition[]; body: Expression }
  | { kind: 'collection'; of: Collection; items: Expression[] }
  | { kind: 'comprehension'; of: Collection; item: Expression; binders: Binder[]; condition: Expression | null }
  | { kind: 'forall' | 'exists' | 'exists1' | 'iota'; binders: Binder[]; condition: Expression };

/** Ada text. */
export interface Call {
  kind: 'call';
  text: string;
}

export type Trace =
  | Call
  | { kind: 'sequence' | 'choice' | 'permutation'; parts: Trace[] }
  | { kind: 'repeat'; body: Trace; from: number; to: number }
  | { kind: 'define'; definitions: Definition[]; body: Trace }
  | { kind: 'bind'; binder: Binder; condition: Expression | null; body: Trace };

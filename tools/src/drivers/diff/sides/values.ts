import type { Draw } from '../../../harness/inputs/choices.js';
import type { Domain, Operation } from '../operations/operation.js';
import { spell } from '../programs/program.js';

export interface Call {
  operation: Operation;
  args: Value[];
  /** The calls that its program made before, if the side may keep state. */
  after?: readonly Call[];
}

/** What a generator made from these choices. */
export interface Generated {
  sort: string;
  draws: readonly Draw[];
  image?: string;
}

/** What a call gave. `bytes` tell apart the real numbers that its image rounds. */
export interface Made extends Call {
  image?: string;
  bytes?: string;
}

/** A discrete value is its position. Any other stays in Ada, and is made again wherever it is needed. */
export type Value = bigint | Generated | Made;

/** `not run` says nothing about the code: the sample is dropped. */
export type Stopped = 'rejected' | `raises ${string}` | 'crashes' | 'hangs' | 'not run';
export type CallOutcome = { value: Value } | { stop: Stopped; message?: string };

/** Something that answers calls: a compiled package, or a model. */
export interface Side {
  keepsState?: boolean;
  call(calls: readonly Call[]): Promise<CallOutcome[]>;
}

export const isCall = (value: Value): value is Made => typeof value === 'object' && 'operation' in value;

export function showValue(value: Value, domain: Domain): string {
  if (typeof value === 'bigint') return spell(value, domain);
  return (value.image ?? '(no image)')
    .replaceAll(/\s*\n\s*/g, ' ')
    .trim()
    .slice(0, 500);
}

export function showOutcome(outcome: CallOutcome, domain: Domain): string {
  if ('value' in outcome) return `returns ${showValue(outcome.value, domain)}`;
  return outcome.stop + (outcome.message ? ` (${outcome.message})` : '');
}

export const OUTSIDE: CallOutcome = { stop: 'rejected', message: 'an argument is outside its subtype' };

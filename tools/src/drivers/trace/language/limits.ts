import { TraceError } from './trace-error.js';

/** Each limit on a trace, and how to say that it is passed. docs/trace.md lists them. */
const LIMITS = {
  depth: [300, (most) => `it is nested too deeply: the limit is ${most} levels`],
  members: [1_000_000, (most) => `a set or sequence is over the limit of ${most} members`],
  size: [10_000_000, (most) => `a value is over the limit of ${most} members, with those of its members`],
  bindings: [20_000_000, (most) => `it binds more than the limit of ${most} combinations of values. Use smaller sets`],
  work: [100_000_000, (most) => `expanding it is over the limit of ${most} operations. Use smaller sets or repeats`],
  steps: [100_000, (most) => `a case has more than the limit of ${most} steps`],
  numbered: [Number.MAX_SAFE_INTEGER, () => 'it has more than the limit of 2^53 cases'],
  cases: [10_000_000, (most) => `it has too many cases, over the limit of ${most} for a run`],
  forms: [5000, (most) => `the test has more than the limit of ${most} different calls to compile`],
} satisfies Record<string, [number, (most: number) => string]>;

export const MAX_MEMBERS = LIMITS.members[0];

/** `near` is as for TraceError. */
export function limit(kind: keyof typeof LIMITS, amount: number | bigint, remedy?: string, near?: string): void {
  const [most, problem] = LIMITS[kind];
  if (!(amount <= most)) throw new TraceError(problem(most) + (remedy ? `. ${remedy}` : ''), near);
}

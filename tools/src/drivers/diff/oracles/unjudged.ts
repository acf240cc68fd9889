import type { Comparison } from '../comparison.js';
import { hasOutput, isComparable, type Operation } from '../operations/operation.js';
import type { Result, Undecided } from './result.js';
import type { Runner } from './runner.js';

/** Why runs that were alike say nothing of what an operation does. */
function blindSpot(operation: Operation, { observed, compiled }: Runner): string | undefined {
  if (!hasOutput(operation)) return 'it has no output, and shows only in what later calls return';
  const isHidden = !isComparable(operation) || compiled.opaque.has(operation);
  return isHidden && !observed.has(operation) ? `no operation took its ${operation.result.sort} apart` : undefined;
}

function whyUncalled({ parameters }: Operation): string {
  const lacking = parameters.find(({ domain }) => !domain.hasInputs)?.domain.sort;
  const hasArrays = parameters.some(({ domain }) => !domain.range);
  if (lacking) return `no sampled call of it returned; give ${lacking} a generator`;
  return `no sampled call of it returned${hasArrays ? ', empty arrays aside' : ''}`;
}

/** A result for each subprogram that the programs show nothing about. */
export function unjudged({ operations, obstacles, runner }: Comparison, results: readonly Result[]): Result[] {
  const verdicts = new Map(
    results.flatMap(({ verdict, program }) =>
      program?.origin === 'operation' ? [[program.operations[0], verdict]] : [],
    ),
  );
  const result = (text: string, verdict: Undecided, reason: string): Result => ({ text, verdict, reason, samples: 0 });
  const blind = operations.flatMap((operation) => {
    const verdict = verdicts.get(operation) ?? 'agree on samples';
    if (/^(agree|disagree|timed out)$/.test(verdict)) return [];
    if (!runner.exercised.has(operation)) return [result(operation.name, 'untested', whyUncalled(operation))];
    const reason = verdict === 'agree on samples' ? blindSpot(operation, runner) : undefined;
    return reason ? [result(operation.name, 'unsupported', reason)] : [];
  });
  return [...obstacles.map(({ name, reason }) => result(name, 'untested', reason)), ...blind];
}

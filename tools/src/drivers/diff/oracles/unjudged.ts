import type { Comparison } from '../comparison.js';
import { hasOutput, isComparable, type Operation } from '../operations/operation.js';
import type { Result } from './result.js';
import type { Runner } from './runner.js';

/** Why runs that were alike say nothing of what an operation does. */
function blindSpot(operation: Operation, { exercised, observed, compiled }: Runner): string | undefined {
  if (!exercised.has(operation)) {
    const lacking = operation.parameters.find(({ domain }) => !domain.hasInputs)?.domain.sort;
    return `no sampled call of it returned${lacking ? `; give ${lacking} a generator` : ''}`;
  }
  if (!hasOutput(operation)) return 'it has no output, and shows only in what later calls return';
  const isHidden = !isComparable(operation) || compiled.opaque.has(operation);
  return isHidden && !observed.has(operation) ? `no operation took its ${operation.result.sort} apart` : undefined;
}

/** A result for each subprogram that the programs show nothing about. */
export function unjudged(comparison: Comparison, results: readonly Result[]): Result[] {
  const settled = new Set(
    results.flatMap(({ verdict, program }) =>
      verdict !== 'agree on samples' && program?.origin === 'operation' ? program.operations : [],
    ),
  );
  const blind = comparison.operations.flatMap((operation) => {
    const reason = settled.has(operation) ? undefined : blindSpot(operation, comparison.runner);
    return reason ? [{ name: operation.name, reason }] : [];
  });
  return [...comparison.obstacles, ...blind].map(({ name, reason }) => ({
    text: name,
    verdict: 'unsupported',
    reason,
    samples: 0,
  }));
}

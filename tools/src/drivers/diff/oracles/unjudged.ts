import type { Comparison } from '../comparison.js';
import type { Operation } from '../operations/operation.js';
import type { Result } from './result.js';

/** Why runs that were alike say nothing of what an operation does. */
function blindSpot(operation: Operation, { operations, runner }: Comparison): string | undefined {
  const { parameters, result, comparedBy, subject } = operation;
  if (!runner.exercised.has(operation)) {
    const lacking = parameters.find(({ domain }) => !domain.hasInputs)?.domain.sort;
    return `no sampled call of it returned${lacking ? `; give ${lacking} a generator` : ''}`;
  }
  if (!subject.returns && subject.output === undefined) return 'it has no output, and package state is not compared';
  const observes = (other: Operation): boolean =>
    other.result.sort !== result.sort && other.parameters.some(({ domain }) => domain.sort === result.sort);
  const isHidden = !result.range && comparedBy === 'calls';
  return isHidden && !operations.some(observes) ? `no operation takes a ${result.sort} apart` : undefined;
}

/** A result for each subprogram that the programs show nothing about. */
export function unjudged(comparison: Comparison, results: readonly Result[]): Result[] {
  const settled = new Set(
    results.flatMap(({ verdict, program }) =>
      verdict !== 'agree on samples' && program?.origin === 'operation' ? program.operations : [],
    ),
  );
  const blind = comparison.operations.flatMap((operation) => {
    const reason = settled.has(operation) ? undefined : blindSpot(operation, comparison);
    return reason ? [{ name: operation.name, reason }] : [];
  });
  return [...comparison.obstacles, ...blind].map(({ name, reason }) => ({
    text: name,
    verdict: 'unsupported',
    reason,
    samples: 0,
  }));
}

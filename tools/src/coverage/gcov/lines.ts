import { NO_CODE, type Obligation } from '../model.js';
import type { ScoStatement } from './scos.js';

/** How often each line ran, over all instances. A line with no code is absent. */
export type LineCounts = ReadonlyMap<number, number>;

function hitsOf(statements: readonly ScoStatement[], counts: LineCounts): Map<ScoStatement, number> {
  const starts = new Set(statements.map(({ line }) => line));
  const ownCount = ({ line, endLine }: ScoStatement): number => {
    let most = counts.get(line) ?? 0;
    for (let next = line + 1; next <= endLine && !starts.has(next); next++)
      most = Math.max(most, counts.get(next) ?? 0);
    return most;
  };
  const hits = new Map<ScoStatement, number>();
  for (const statement of statements.toReversed()) {
    const { role, after } = statement;
    // What follows a statement with no code of its own tells whether it ran.
    const inferred = hits.get(statement) ?? (role === 'code' ? 0 : NO_CODE);
    const count = ownCount(statement) || inferred;
    hits.set(statement, count);
    if (after && count !== NO_CODE) hits.set(after, Math.max(hits.get(after) ?? 0, Math.min(count, 1)));
  }
  return hits;
}

/**
 * One obligation for each line on which a statement or a declaration starts. gcov's own list of lines would
 * overstate, as it lacks what the compiler dropped. With no `counts`, the file is in no program that ran.
 */
export function lineObligations(statements: readonly ScoStatement[], counts: LineCounts | undefined): Obligation[] {
  const hits = counts && hitsOf(statements, counts);
  const lines = new Map<number, Obligation>();
  for (const statement of statements.filter(({ role }) => role !== 'pragma')) {
    const { line, column, endLine, endColumn } = statement;
    const [, , first = column, , , earlier = NO_CODE] = lines.get(line) ?? [];
    lines.set(line, ['line', line, first, endLine, endColumn, Math.max(earlier, hits?.get(statement) ?? 0)]);
  }
  return [...lines.values()];
}

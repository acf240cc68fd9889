import type { TokenCursor } from './token-cursor.js';

export interface WithClause {
  /** As written. */
  units: string[];
  isLimited: boolean;
  /** A preprocessor symbol stands in it, so `units` may be incomplete. */
  isUncertain: boolean;
}

/** After `with`, these start a generic formal, which names no unit. */
const FORMALS = ['function', 'procedure', 'package'];

/** Reads a `with` clause up to its semicolon. Where there is none, it only passes over `limited` and `private`. */
export function readWithClause(cursor: TokenCursor): WithClause | undefined {
  const clause: WithClause = { units: [], isLimited: cursor.at('limited'), isUncertain: false };
  while (cursor.accept('limited', 'private'));
  if (!cursor.accept('with')) return undefined;
  if (cursor.at(...FORMALS)) return clause;
  do {
    const unit = cursor.writtenName();
    if (cursor.at('$')) clause.isUncertain = true;
    else if (unit) clause.units.push(unit);
  } while (cursor.accept(','));
  return clause;
}

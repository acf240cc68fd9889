import type { Declaration } from './package-spec.js';
import { TokenCursor } from './token-cursor.js';
import { spelling, type Token } from './tokens.js';

/** The items of a list, between the separators that no bracket encloses. */
export function splitTokens(tokens: readonly Token[], separator: string): Token[][] {
  const cursor = new TokenCursor(tokens);
  const items = [cursor.until(separator)];
  while (cursor.accept(separator)) items.push(cursor.until(separator));
  return items;
}

/** Moves past the `with` that starts the aspects: not that of an extension, nor one inside a record. */
function skipToAspects(cursor: TokenCursor): void {
  while (!cursor.done) {
    cursor.until('with', 'record', 'null');
    if (cursor.accept('null')) cursor.accept('record');
    else if (cursor.accept('record')) cursor.skipPast('record');
    else if (cursor.accept('with') && !cursor.at('record', 'null', 'private')) return;
  }
}

/** The aspects of a declaration, by their names in lower case, such as `pre'class`. One with no value has no text. */
export function aspectsOf({ tail, pragmas }: Declaration): Map<string, string> {
  const cursor = new TokenCursor(tail);
  skipToAspects(cursor);
  const aspects = new Map([...pragmas].map(([name, value]) => [name.replace('condition', ''), spelling(value)]));
  for (const item of splitTokens(cursor.until(';'), ',')) {
    const parts = new TokenCursor(item);
    const name = spelling(parts.until('=>')).toLowerCase();
    parts.next();
    if (name !== '') aspects.set(name, spelling(parts.until()));
  }
  return aspects;
}

export function hasAspect(declaration: Declaration, name: string): boolean {
  return !/^false$/i.test(aspectsOf(declaration).get(name) ?? 'false');
}

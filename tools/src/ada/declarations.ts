import type { InputFile } from '../files/input-file.js';
import { TokenCursor } from './token-cursor.js';
import { sourceText, tokenize } from './tokens.js';

/** More than the head of a declaration, or a pragma, takes. */
const LINES_READ = 60;
export const UNIT_WORDS = ['procedure', 'function', 'entry', 'package', 'task', 'protected'];
const linesByFile = new WeakMap<InputFile, string[]>();

function cursorAt(file: InputFile, line: number): TokenCursor {
  const lines = linesByFile.get(file) ?? sourceText(file.bytes).split(/\r\n?|\n/);
  linesByFile.set(file, lines);
  return new TokenCursor(tokenize(lines.slice(line - 1, line - 1 + LINES_READ).join('\n')));
}

/** Moves to the first of these words or symbols that no bracket encloses. */
export function skipTo(cursor: TokenCursor, ...ends: string[]): void {
  for (let depth = 0; !cursor.done && (depth > 0 || !cursor.at(...ends)); cursor.next()) {
    if (cursor.at('(', '[')) depth++;
    if (cursor.at(')', ']')) depth--;
  }
}

export const lastPartOf = (name: string): string => name.slice(name.lastIndexOf('.') + 1).toLowerCase();

/** Where the body of a declaration is: nowhere for a type or an abstract subprogram, and for an instance in its generic. */
export type BodyPlace = 'none' | 'own' | { generic: string };

/** For what a line declares under this name. In doubt, it has a body of its own. */
export function bodyPlaceOf(file: InputFile, line: number, name: string): BodyPlace {
  const cursor = cursorAt(file, line);
  const isNext = (): boolean => cursor.peek()?.text.toLowerCase() === lastPartOf(name);
  while (!cursor.done) {
    if (cursor.accept('type', 'subtype')) {
      if (isNext()) return 'none';
    } else if (cursor.accept(...UNIT_WORDS)) {
      cursor.accept('type');
      while (cursor.peek(1)?.text === '.') cursor.position += 2;
      if (isNext()) break;
    } else cursor.next();
  }
  skipTo(cursor, 'is', ';');
  if (!cursor.accept('is')) return 'own';
  if (cursor.accept('new')) return { generic: lastPartOf(cursor.name()) };
  return cursor.at('abstract') ? 'none' : 'own';
}

/** The message of the first `pragma Assume` from this line on, if it is given as literals. */
export function assumptionMessage(file: InputFile, line: number): string | undefined {
  const cursor = cursorAt(file, line);
  cursor.skipPast('assume');
  cursor.accept('(');
  const parts: string[] = [];
  // The message is the last argument, whether or not an assertion level comes before the condition.
  skipTo(cursor, ',', ')');
  while (cursor.accept(',')) {
    if (cursor.accept('message')) cursor.accept('=>');
    while (cursor.peek()?.kind === 'string') {
      parts.push(cursor.next()?.value ?? '');
      cursor.accept('&');
    }
    skipTo(cursor, ',', ')');
  }
  return parts.join('') || undefined;
}

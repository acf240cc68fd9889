import type { InputFile } from '../files/input-file.js';
import { TokenCursor } from './token-cursor.js';
import { sourceText, tokenize } from './tokens.js';

/** More than the head of a declaration, or a pragma, takes. */
const LINES_READ = 60;
const UNIT_WORDS = ['procedure', 'function', 'entry', 'package', 'task', 'protected'];
const linesByFile = new WeakMap<InputFile, string[]>();

function cursorAt(file: InputFile, line: number): TokenCursor {
  const lines = linesByFile.get(file) ?? sourceText(file.bytes).split(/\r\n?|\n/);
  linesByFile.set(file, lines);
  return new TokenCursor(tokenize(lines.slice(line - 1, line - 1 + LINES_READ).join('\n')));
}

/** Moves to the first of these words or symbols that no bracket encloses. */
function skipTo(cursor: TokenCursor, ...ends: string[]): void {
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
  for (skipTo(cursor, ',', ')'); cursor.accept(','); skipTo(cursor, ',', ')')) {
    if (cursor.accept('message')) cursor.accept('=>');
    while (cursor.peek()?.kind === 'string') {
      parts.push(cursor.next()?.value ?? '');
      cursor.accept('&');
    }
  }
  return parts.join('') || undefined;
}

/** A subprogram, a package, a task or a protected object that a source declares or completes. */
export interface ProgramUnit {
  /** As written. */
  name: string;
  line: number;
  /** Its own aspect or pragma turns SPARK_Mode off. */
  isOff: boolean;
  /** It has statements or an expression. */
  hasCode: boolean;
}

const unitsByFile = new WeakMap<InputFile, ProgramUnit[]>();

function readProgramUnits(text: string): ProgramUnit[] {
  const cursor = new TokenCursor(tokenize(text));
  const units: ProgramUnit[] = [];
  let [line, counted] = [1, 0];
  while (!cursor.done) {
    const last = units.at(-1);
    // Neither a formal subprogram nor the profile of an access type declares a unit.
    if (cursor.accept('with', 'access')) cursor.accept(...UNIT_WORDS);
    else if (cursor.accept('private')) {
      // A private part that is not in SPARK holds no body.
      if (cursor.accept('pragma')) cursor.next();
    } else if (cursor.accept(...UNIT_WORDS)) {
      cursor.accept('body', 'type');
      const { offset = 0 } = cursor.peek() ?? {};
      line += text.slice(counted, offset).split('\n').length - 1;
      counted = offset;
      let name = cursor.next()?.text ?? '';
      while (cursor.accept('.')) name += `.${cursor.next()?.text ?? ''}`;
      units.push({ name, line, isOff: false, hasCode: false });
    } else if (last && cursor.accept('spark_mode')) last.isOff ||= cursor.accept('(', '=>') && cursor.at('off');
    else if (last && cursor.accept('return'))
      last.hasCode ||= cursor.name() !== '' && cursor.accept('is') && cursor.at('(', '[');
    else if (last && cursor.accept('begin')) last.hasCode = true;
    else cursor.next();
  }
  return units;
}

/** In the order of the text. What follows a nested unit is taken to be that unit's. */
export function programUnitsOf(file: InputFile): ProgramUnit[] {
  const units = unitsByFile.get(file) ?? readProgramUnits(sourceText(file.bytes));
  unitsByFile.set(file, units);
  return units;
}

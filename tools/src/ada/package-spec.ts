import { TokenCursor } from './token-cursor.js';
import type { Token } from './tokens.js';
import { readWithClause } from './with-clause.js';

export interface Parameter {
  name: string;
  mode: 'in' | 'out' | 'in out';
  /** A subtype mark as written. Empty for an anonymous access type. */
  type: string;
}

/** A package, subprogram or type of a visible part. Names are as written. */
export interface Declaration {
  kind: 'package' | 'function' | 'procedure' | 'type' | 'subtype';
  name: string;
  /** The names of its generic formals, if it is generic. */
  formals?: string[];
  /** The generic that it is an instance of, the package that it renames, or its parent type. */
  from?: string;
  actuals?: { formal?: string; text: string }[];
  members: Declaration[];
  uses: string[];
  parameters: Parameter[];
  /** As `Parameter.type`. */
  result?: string;
  /** The lower-case words and symbols after its name or profile, outside brackets. */
  words: string[];
}

export interface UnitSpec {
  withs: string[];
  uses: string[];
  declaration?: Declaration;
}

const textOf = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join('');

/** The tokens up to one of `ends` that is outside brackets, which is left to read. */
function until(cursor: TokenCursor, ...ends: string[]): Token[] {
  const tokens: Token[] = [];
  for (let depth = 0; !cursor.done && (depth > 0 || !cursor.at(...ends));) {
    depth += Number(cursor.at('(', '[')) - Number(cursor.at(')', ']'));
    tokens.push(cursor.next() as Token);
  }
  return tokens;
}

/** A name with its dots and attributes, or an operator's. */
function readName(cursor: TokenCursor): string {
  let name = cursor.next()?.text ?? '';
  while (cursor.at('.', "'")) name += textOf([cursor.next(), cursor.next()].filter((token) => token !== undefined));
  return name;
}

function readNames(cursor: TokenCursor): string[] {
  const names = [readName(cursor)];
  while (cursor.accept(',')) names.push(readName(cursor));
  return names;
}

function readMark(cursor: TokenCursor): string {
  if (cursor.accept('not')) cursor.accept('null');
  return cursor.at('access') ? '' : readName(cursor);
}

/** Reads to the end of the declaration, through any record or protected definition. */
function readRest(cursor: TokenCursor, isConcurrent = false): string[] {
  const words: string[] = [];
  for (let isOpen = false; !cursor.done;) {
    if (cursor.accept('(')) until(cursor, ')');
    const word = cursor.next()?.value ?? '';
    if (word === ';' && !isOpen) break;
    if (word === 'record' && words.at(-1) !== 'null') isOpen = words.at(-1) !== 'end';
    if (isConcurrent && (word === 'is' || word === 'end')) isOpen = word === 'is';
    words.push(word);
  }
  return words;
}

function readParameters(cursor: TokenCursor): Parameter[] {
  const parameters: Parameter[] = [];
  while (cursor.accept(parameters.length === 0 ? '(' : ';')) {
    const names = readNames(cursor);
    cursor.accept(':');
    cursor.accept('aliased');
    const [isIn, isOut] = [cursor.accept('in'), cursor.accept('out')];
    const type = readMark(cursor);
    parameters.push(...names.map((name) => ({ name, type, mode: !isOut ? 'in' : isIn ? 'in out' : 'out' }) as const));
    until(cursor, ';', ')');
    if (cursor.accept(')')) break;
  }
  return parameters;
}

function readActuals(cursor: TokenCursor): NonNullable<Declaration['actuals']> {
  const actuals = [];
  while (cursor.accept(actuals.length === 0 ? '(' : ',')) {
    const formal = cursor.peek(1)?.value === '=>' ? cursor.next()?.text : undefined;
    cursor.accept('=>');
    actuals.push({ formal, text: textOf(until(cursor, ',', ')')) });
  }
  cursor.accept(')');
  return actuals;
}

function readFormals(cursor: TokenCursor): string[] {
  const formals: string[] = [];
  while (!cursor.done && !cursor.at('package', 'function', 'procedure')) {
    if (cursor.accept('with')) cursor.next();
    cursor.accept('type');
    if (!cursor.at('use', 'pragma')) formals.push(...readNames(cursor));
    readRest(cursor);
  }
  return formals;
}

/** Reads declarations up to the `end` of their package. Those after `private` are not given. */
function readMembers(cursor: TokenCursor, into: Pick<Declaration, 'members' | 'uses'>): void {
  while (!cursor.done && !cursor.at('end')) {
    if (cursor.accept('private')) into = { members: [], uses: [] };
    else if (cursor.at('use')) into.uses.push(...readUse(cursor));
    else into.members.push(...[readDeclaration(cursor) ?? []].flat());
  }
}

function readUse(cursor: TokenCursor): string[] {
  cursor.accept('use');
  const names = cursor.at('type', 'all') ? [] : readNames(cursor);
  readRest(cursor);
  return names;
}

function readDeclaration(cursor: TokenCursor): Declaration | undefined {
  const formals = cursor.accept('generic') ? readFormals(cursor) : undefined;
  while (cursor.accept('not', 'overriding'));
  if (!cursor.at('package', 'function', 'procedure', 'type', 'subtype') || cursor.peek(1)?.value === 'body') {
    readRest(cursor, cursor.at('task', 'protected'));
    return undefined;
  }
  const kind = cursor.next()?.value as Declaration['kind'];
  const found: Declaration = {
    kind,
    name: readName(cursor),
    formals,
    members: [],
    uses: [],
    parameters: [],
    words: [],
  };
  if (kind === 'type') until(cursor, 'is', ';');
  found.parameters = readParameters(cursor);
  if (cursor.accept('return')) found.result = readMark(cursor);
  if (kind === 'package' && cursor.at('with')) until(cursor, 'is');
  const isDefined = cursor.accept('is');
  if (isDefined && (cursor.accept('new') || kind === 'subtype')) {
    found.from = readMark(cursor);
    if (!kind.endsWith('type')) found.actuals = readActuals(cursor);
  } else if (kind === 'package' && cursor.accept('renames')) found.from = readName(cursor);
  else if (kind === 'package') readMembers(cursor, found);
  found.words = readRest(cursor);
  return found;
}

/** What a specification offers to its clients. */
export function readUnitSpec(tokens: readonly Token[]): UnitSpec {
  const cursor = new TokenCursor(tokens.filter(({ kind }) => kind !== 'directive'));
  const spec: UnitSpec = { withs: [], uses: [] };
  for (;;) {
    const clause = readWithClause(cursor);
    if (clause && !clause.isLimited) spec.withs.push(...clause.units);
    if (clause || cursor.at('pragma')) readRest(cursor);
    else if (cursor.at('use')) spec.uses.push(...readUse(cursor));
    else break;
  }
  return { ...spec, declaration: readDeclaration(cursor) };
}

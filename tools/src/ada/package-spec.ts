import { TokenCursor } from './token-cursor.js';
import { spelling, type Token } from './tokens.js';
import { readWithClause } from './with-clause.js';

export interface Parameter {
  name: string;
  mode: 'in' | 'out' | 'in out';
  /** A subtype mark as written. Empty for an anonymous access type. */
  type: string;
  isAliased?: boolean;
  /** What an anonymous access-to-object type designates. */
  designated?: { type: string; isConstant: boolean };
}

/** What a specification declares. Names are as written. `concurrent` is a task or protected unit. */
export interface Declaration {
  kind: 'package' | 'function' | 'procedure' | 'type' | 'subtype' | 'object' | 'concurrent';
  name: string;
  /** The names of its generic formals, if it is generic. */
  formals?: string[];
  /** The generic that it is an instance of, the package that it renames, or its parent type. */
  from?: string;
  actuals?: { formal?: string; text: string }[];
  members: Declaration[];
  privateMembers: Declaration[];
  uses: string[];
  parameters: Parameter[];
  /** As `Parameter.type`. */
  result?: string;
  /** The lower-case words and symbols after its name or profile, outside brackets. */
  words: string[];
  /** A type's discriminant part, with its brackets. */
  discriminants: Token[];
  /** All that follows its name, discriminants or profile. For a package with members, only its aspects. */
  tail: Token[];
  /** The pragmas that stand for its aspects, each with its arguments. */
  pragmas: Map<string, Token[]>;
}

export interface UnitSpec {
  withs: string[];
  uses: string[];
  declaration?: Declaration;
}

/** A name with its dots and attributes, or an operator's. */
function readName(cursor: TokenCursor): string {
  let name = cursor.next()?.text ?? '';
  while (cursor.at('.', "'")) name += spelling([cursor.next(), cursor.next()].filter((token) => token !== undefined));
  return name;
}

export function readNames(cursor: TokenCursor): string[] {
  const names = [readName(cursor)];
  while (cursor.accept(',')) names.push(readName(cursor));
  return names;
}

export function readMark(cursor: TokenCursor): string {
  if (cursor.accept('not')) cursor.accept('null');
  return cursor.at('access') ? '' : readName(cursor);
}

/** Reads to the end of the declaration, through any record or protected definition. */
function readRest(cursor: TokenCursor, isConcurrent = false): string[] {
  const words: string[] = [];
  for (let isOpen = false; !cursor.done;) {
    if (cursor.accept('(')) cursor.until(')');
    const word = cursor.next()?.value ?? '';
    if (word === ';' && !isOpen) break;
    if (word === 'record' && words.at(-1) !== 'null') isOpen = words.at(-1) !== 'end';
    if (isConcurrent && (word === 'is' || word === 'end')) isOpen = word === 'is';
    words.push(word);
  }
  return words;
}

function readDesignated(cursor: TokenCursor): Pick<Parameter, 'designated'> {
  cursor.accept('access');
  if (cursor.at('protected', 'procedure', 'function')) return {};
  const isConstant = cursor.accept('constant');
  return { designated: { type: readName(cursor), isConstant } };
}

function readParameters(cursor: TokenCursor): Parameter[] {
  const parameters: Parameter[] = [];
  while (cursor.accept(parameters.length === 0 ? '(' : ';')) {
    const names = readNames(cursor);
    cursor.accept(':');
    const aliasing = cursor.accept('aliased') ? { isAliased: true } : {};
    const [isIn, isOut] = [cursor.accept('in'), cursor.accept('out')];
    const type = readMark(cursor);
    const access = type === '' ? readDesignated(cursor) : {};
    const mode = !isOut ? 'in' : isIn ? 'in out' : 'out';
    parameters.push(...names.map((name): Parameter => ({ name, type, mode, ...aliasing, ...access })));
    cursor.until(';', ')');
    if (cursor.accept(')')) break;
  }
  return parameters;
}

function readActuals(cursor: TokenCursor): NonNullable<Declaration['actuals']> {
  const actuals = [];
  while (cursor.accept(actuals.length === 0 ? '(' : ',')) {
    const formal = cursor.peek(1)?.value === '=>' ? cursor.next()?.text : undefined;
    cursor.accept('=>');
    actuals.push({ formal, text: spelling(cursor.until(',', ')')) });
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

/** Reads declarations up to the `end` of their package. */
function readMembers(cursor: TokenCursor, into: Declaration): void {
  let { members, uses } = into;
  while (!cursor.done && !cursor.at('end')) {
    if (cursor.accept('private')) [members, uses] = [into.privateMembers, []];
    else if (cursor.at('use')) uses.push(...readUse(cursor));
    else if (cursor.at('pragma')) readPragma(cursor, members.at(-1) ?? into);
    else if (/^[:,]$/.test(cursor.peek(1)?.text ?? '')) members.push(...readObjects(cursor));
    else members.push(...[readDeclaration(cursor) ?? []].flat());
  }
}

/** These pragmas say of what comes before them what an aspect would. */
function readPragma(cursor: TokenCursor, subject: Declaration): void {
  const [, name, ...rest] = cursor.until(';');
  cursor.next();
  if (name && /^(ghost|pure|precondition|no_return)$/.test(name.value)) subject.pragmas.set(name.value, rest);
}

function declared(kind: Declaration['kind'], name: string): Declaration {
  const parts = { members: [], privateMembers: [], uses: [], parameters: [], words: [], discriminants: [], tail: [] };
  return { kind, name, ...parts, pragmas: new Map() };
}

/** Variables, constants, numbers and exceptions. */
function readObjects(cursor: TokenCursor): Declaration[] {
  const names = readNames(cursor);
  cursor.accept(':');
  const start = cursor.position;
  const words = readRest(cursor);
  return names.map((name) => ({ ...declared('object', name), words, tail: cursor.since(start) }));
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
  if (cursor.accept('task', 'protected')) {
    cursor.accept('type');
    const unit = declared('concurrent', readName(cursor));
    readRest(cursor, true);
    return unit;
  }
  if (!cursor.at('package', 'function', 'procedure', 'type', 'subtype') || cursor.peek(1)?.value === 'body') {
    readRest(cursor);
    return undefined;
  }
  const kind = cursor.next()?.value as Declaration['kind'];
  const found: Declaration = { ...declared(kind, readName(cursor)), formals };
  if (kind === 'type') found.discriminants = cursor.until('is', ';');
  found.parameters = readParameters(cursor);
  if (cursor.accept('return')) found.result = readMark(cursor);
  const start = cursor.position;
  if (kind === 'package' && cursor.at('with')) found.tail = cursor.until('is');
  const isDefined = cursor.accept('is');
  if (isDefined && (cursor.accept('new') || kind === 'subtype')) {
    found.from = readMark(cursor);
    if (!kind.endsWith('type')) found.actuals = readActuals(cursor);
  } else if (kind === 'package' && cursor.accept('renames')) found.from = readName(cursor);
  else if (kind === 'package') readMembers(cursor, found);
  found.words = readRest(cursor);
  if (kind !== 'package' || found.from !== undefined) found.tail = cursor.since(start);
  return found;
}

/** Declarations that stand in no package, as the members of one that has no name. */
export function readLocalDeclarations(tokens: readonly Token[]): Declaration {
  const holder = declared('package', '');
  const cursor = new TokenCursor(tokens);
  // The statements of a body are read as declarations of nothing, up to its `end`.
  while (!cursor.done) {
    readMembers(cursor, holder);
    cursor.skipPast(';');
  }
  return holder;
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

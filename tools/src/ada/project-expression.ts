import { PURE_FUNCTIONS } from './project-functions.js';
import { projectClosure, type Project, type ProjectValue } from './project.js';
import type { TokenCursor } from './token-cursor.js';

export interface ProjectScope {
  project: Project;
  /** The package being declared, or ''. */
  packageName: string;
  /** False in the case branches that the scenario does not take. */
  isActive: boolean;
  external: (name: string) => string | undefined;
  /** The value that the tool gives to `Target` or `Runtime`. */
  implicit: (key: string) => string | undefined;
}

const MAX_LENGTH = 1_000_000;
const LIST_ATTRIBUTE = /(dirs|files|switches|options|languages|main|interfaces?)(\(|$)/;
const FROM_THE_TOOL = /^(target$|canonical_target$|runtime\()/;

export function qualified(packageName: string, name: string): string {
  return packageName ? `${packageName}.${name}` : name;
}

/** An attribute's name and index, as a key of `Project.attributes`. */
export function readAttributeKey(cursor: TokenCursor): string {
  const name = cursor.name();
  if (!cursor.accept('(')) return name;
  const index = cursor.next()?.value ?? '';
  cursor.skipPast(')');
  return `${name}(${name === 'external' ? index : index.toLowerCase()})`;
}

/** The elements, by index, of an array that comes next as a whole, as in `use Common.Compiler'Switches;`. */
export function peekWholeArray(cursor: TokenCursor, scope: ProjectScope): [index: string, value: ProjectValue][] {
  if (cursor.peek()?.kind !== 'word') return [];
  const { position } = cursor;
  const prefix = cursor.name();
  const name = cursor.accept("'") ? cursor.name() : '';
  const isWhole = name !== '' && cursor.at(';');
  cursor.position = position;
  if (!isWhole) return [];
  const [project, packageName] = resolvePrefix(prefix, scope.project);
  const array = qualified(packageName, name);
  return [...project.attributes].flatMap(([key, value]) =>
    key.startsWith(`${array}(`) ? [[key.slice(array.length), value]] : [],
  );
}

/** Splits a dotted name into the project that it starts with and the rest. With no such project, ours. */
export function resolvePrefix(name: string, own: Project): [Project, string] {
  const [project] = projectClosure([own])
    .filter((other) => name.startsWith(other.name) && (name[other.name.length] ?? '.') === '.')
    .sort((a, b) => b.name.length - a.name.length);
  return project ? [project, name.slice(project.name.length + 1)] : [own, name.replace(/^project(\.|$)/, '')];
}

/** The name of the function that is called next, if it is one of the newer readers'. */
function pureCallAt(cursor: TokenCursor): string | undefined {
  const { kind, value = '' } = cursor.peek() ?? {};
  return kind === 'word' && PURE_FUNCTIONS.has(value) && cursor.peek(1)?.text === '(' ? value : undefined;
}

export function readProjectExpression(cursor: TokenCursor, scope: ProjectScope): ProjectValue {
  let call = pureCallAt(cursor);
  let value = readTerm(cursor, scope);
  let last = value;
  while (cursor.accept('&')) {
    const nextCall = pureCallAt(cursor);
    const right = readTerm(cursor, scope);
    // gnatprove 16 joins such a string to the list's last item, against the language's own rule.
    if (call && Array.isArray(last) && typeof right === 'string' && scope.isActive) scope.project.unevaluated ??= call;
    [call, last] = [nextCall, right];
    value = typeof value === 'string' && typeof right === 'string' ? value + right : [value, right].flat();
    if (value.length > MAX_LENGTH) throw new RangeError(`the limit is ${MAX_LENGTH} items or characters`);
  }
  if (cursor.accept('at')) cursor.next();
  return value;
}

function readArguments(cursor: TokenCursor, scope: ProjectScope): ProjectValue[] {
  const values: ProjectValue[] = [];
  if (!cursor.at(')')) {
    do values.push(readProjectExpression(cursor, scope));
    while (cursor.accept(','));
  }
  cursor.skipPast(')');
  return values;
}

function readTerm(cursor: TokenCursor, scope: ProjectScope): ProjectValue {
  if (cursor.peek()?.kind === 'string') return cursor.next()?.value ?? '';
  if (cursor.accept('(')) return readArguments(cursor, scope).flat();
  const name = cursor.name();
  if (cursor.accept('(')) {
    // The newer readers take the variable's type before its name.
    if (name === 'external' && cursor.peek()?.kind === 'word') cursor.skipPast(',');
    return callFunction(name, readArguments(cursor, scope), scope);
  }
  if (cursor.accept("'")) return attributeValue(...resolvePrefix(name, scope.project), readAttributeKey(cursor), scope);
  return variableValue(name, scope);
}

function callFunction(name: string, args: ProjectValue[], scope: ProjectScope): ProjectValue {
  const [first = '', second = '', third = ''] = args;
  const text = String(first);
  const split = (whole: string): string[] => {
    scope.project.separators.add(String(second));
    return whole.split(String(second));
  };
  switch (name) {
    case 'external':
      return scope.external(text) ?? second;
    case 'external_as_list':
      // Only a separator at either end is ignored.
      return split(scope.external(text) ?? '').filter((item, at, all) => item || (at > 0 && at < all.length - 1));
    case 'split':
      return split(text).filter(Boolean);
  }
  const value = PURE_FUNCTIONS.get(name)?.(first, second, third);
  if (value === undefined && scope.isActive) scope.project.unevaluated ??= name;
  return value ?? first;
}

function attributeValue(project: Project, packageName: string, name: string, scope: ProjectScope): ProjectValue {
  if (name === 'project_dir') return `${project.folder}/`;
  if (name === 'name') return project.name;
  const key = qualified(packageName, name);
  const declared = project.attributes.get(key);
  if (declared !== undefined) return declared;
  if (FROM_THE_TOOL.test(key)) return scope.implicit(key) ?? '';
  if (key === 'source_dirs') return ['.'];
  if (key === 'object_dir' || key === 'exec_dir') return project.attributes.get('object_dir') ?? '.';
  return LIST_ATTRIBUTE.test(key) ? [] : '';
}

function variableValue(name: string, { project, packageName }: ProjectScope): ProjectValue {
  const local = project.variables.get(qualified(packageName, name)) ?? project.variables.get(name);
  if (local !== undefined) return local;
  const [owner, rest] = resolvePrefix(name, project);
  // An unqualified name may also belong to the extended project, or to the parent of a child project.
  const holders = owner === project ? projectClosure([project]) : [owner, ...projectClosure([owner])];
  return holders.find((holder) => holder.variables.has(rest))?.variables.get(rest) ?? '';
}

import {
  peekWholeArray,
  qualified,
  readAttributeKey,
  readProjectExpression,
  resolvePrefix,
  type ProjectScope,
} from './project-expression.js';
import type { TokenCursor } from './token-cursor.js';

/** The strings up to `end`; the word `others` counts as one. */
export function readStrings(cursor: TokenCursor, end: string): string[] {
  const strings: string[] = [];
  while (!cursor.done && !cursor.accept(end)) {
    const token = cursor.next();
    if (token?.kind === 'string' || token?.value === 'others') strings.push(token.value);
  }
  return strings;
}

/** `declared` collects the packages. */
export function readDeclarations(cursor: TokenCursor, scope: ProjectScope, declared: Set<string>): void {
  const { attributes, variables } = scope.project;
  while (!cursor.done && !cursor.at('end', 'when')) {
    if (cursor.accept('case')) readCase(cursor, scope, declared);
    else if (cursor.accept('package')) readPackage(cursor, scope, declared);
    else if (!cursor.at('type', 'null')) {
      const isAttribute = cursor.accept('for');
      const key = qualified(scope.packageName, isAttribute ? readAttributeKey(cursor) : cursor.name());
      cursor.skipPast(isAttribute ? 'use' : ':=');
      if (scope.isActive)
        for (const [index, element] of peekWholeArray(cursor, scope)) attributes.set(key + index, element);
      const value = readProjectExpression(cursor, scope);
      if (scope.isActive) (isAttribute ? attributes : variables).set(key, value);
    }
    cursor.skipPast(';');
  }
}

function readCase(cursor: TokenCursor, scope: ProjectScope, declared: Set<string>): void {
  const value = String(readProjectExpression(cursor, scope));
  cursor.skipPast('is');
  let open = scope.isActive;
  while (cursor.accept('when')) {
    const isOthers = cursor.at('others');
    const matches = readStrings(cursor, '=>').includes(value) || isOthers;
    readDeclarations(cursor, { ...scope, isActive: open && matches }, declared);
    if (matches) open = false;
  }
}

function readPackage(cursor: TokenCursor, scope: ProjectScope, declared: Set<string>): void {
  const packageName = cursor.name();
  declared.add(packageName);
  if (cursor.accept('renames', 'extends')) {
    const [source] = resolvePrefix(cursor.name(), scope.project);
    for (const kind of ['attributes', 'variables'] as const) {
      for (const [key, value] of source[kind])
        if (key.startsWith(`${packageName}.`)) scope.project[kind].set(key, value);
    }
  }
  if (cursor.accept('is')) readDeclarations(cursor, { ...scope, packageName }, declared);
}

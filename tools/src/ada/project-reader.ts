import { dirname } from 'node:path';
import type { InputFile } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { qualified, readAttributeKey, readExpression, resolvePrefix, type Scope } from './project-expression.js';
import { attribute, type Project } from './project.js';
import { TokenCursor } from './token-cursor.js';
import { sourceText, tokenize, type Token } from './tokens.js';

export interface ProjectHost {
  /** The project file that `name` means when it is written in a file of `folder`. */
  find: (name: string, folder: string) => { path: string; file: InputFile } | undefined;
  external: (name: string) => string | undefined;
}

const tokensByDigest = new Map<string, Token[]>();

/**
 * Evaluates project files as far as is needed to know which files they read. It passes over what it does not
 * understand and over missing imports: the real tools judge the file, and their messages are the ones users know.
 */
export class ProjectReader {
  private readonly projects = new Map<string, Project>();

  constructor(private readonly host: ProjectHost) {}

  read(name: string, folder: string): Project | undefined {
    const found = this.host.find(name, folder);
    if (!found) return undefined;
    const known = this.projects.get(found.path);
    if (known) return known;
    const project: Project = {
      ...found,
      name: '',
      folder: dirname(found.path),
      imports: [],
      attributes: new Map(),
      variables: new Map(),
      externals: new Map(),
      isAbstract: false,
    };
    this.projects.set(found.path, project);
    this.evaluate(project);
    return project;
  }

  private evaluate(project: Project): void {
    const { file } = project;
    const cursor = new TokenCursor(remember(tokensByDigest, file.digest, () => tokenize(sourceText(file.bytes))));
    const importAll = (names: string[]): void => {
      project.imports.push(...names.flatMap((name) => this.read(name, project.folder) ?? []));
    };
    const limited: string[] = [];
    while (cursor.at('with', 'limited')) {
      const isLimited = cursor.accept('limited');
      cursor.next();
      const names = readStrings(cursor, ';');
      if (isLimited) limited.push(...names);
      else importAll(names);
    }
    project.isAbstract = cursor.at('abstract', 'aggregate');
    cursor.skipPast('project');
    project.name = cursor.name();
    if (cursor.accept('extends')) {
      cursor.accept('all');
      project.extended = this.read(cursor.next()?.value ?? '', project.folder);
    }
    cursor.skipPast('is');
    const external = (name: string): string | undefined =>
      remember(project.externals, name, () => this.host.external(name));
    const declared = new Set<string>();
    readDeclarations(cursor, { project, packageName: '', external }, true, declared);
    for (const [key, value] of project.extended?.attributes ?? []) {
      const packageName = /^(\w+)\./.exec(key)?.[1];
      if (packageName && !declared.has(packageName)) project.attributes.set(key, value);
    }
    importAll([...limited, ...attribute(project, 'project_files')]);
  }
}

/** The strings up to `end`; the word `others` counts as one. */
function readStrings(cursor: TokenCursor, end: string): string[] {
  const strings: string[] = [];
  while (!cursor.done && !cursor.accept(end)) {
    const token = cursor.next();
    if (token?.kind === 'string' || token?.value === 'others') strings.push(token.value);
  }
  return strings;
}

/** `active` is false in the case branches that the scenario does not take. */
function readDeclarations(cursor: TokenCursor, scope: Scope, active: boolean, declared: Set<string>): void {
  const { attributes, variables } = scope.project;
  while (!cursor.done && !cursor.at('end', 'when')) {
    if (cursor.accept('case')) readCase(cursor, scope, active, declared);
    else if (cursor.accept('package')) readPackage(cursor, scope, declared);
    else if (!cursor.at('type', 'null')) {
      const isAttribute = cursor.accept('for');
      const key = qualified(scope.packageName, isAttribute ? readAttributeKey(cursor) : cursor.name());
      cursor.skipPast(isAttribute ? 'use' : ':=');
      const value = readExpression(cursor, scope);
      if (active) (isAttribute ? attributes : variables).set(key, value);
    }
    cursor.skipPast(';');
  }
}

function readCase(cursor: TokenCursor, scope: Scope, active: boolean, declared: Set<string>): void {
  const value = String(readExpression(cursor, scope));
  cursor.skipPast('is');
  let open = active;
  while (cursor.accept('when')) {
    const isOthers = cursor.at('others');
    const matches = readStrings(cursor, '=>').includes(value) || isOthers;
    readDeclarations(cursor, scope, open && matches, declared);
    if (matches) open = false;
  }
}

function readPackage(cursor: TokenCursor, scope: Scope, declared: Set<string>): void {
  const packageName = cursor.name();
  declared.add(packageName);
  if (cursor.accept('renames', 'extends')) {
    const [source] = resolvePrefix(cursor.name(), scope.project);
    for (const [key, value] of source.attributes) {
      if (key.startsWith(`${packageName}.`)) scope.project.attributes.set(key, value);
    }
  }
  if (cursor.accept('is')) readDeclarations(cursor, { ...scope, packageName }, true, declared);
}

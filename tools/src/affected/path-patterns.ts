import { existsSync, realpathSync } from 'node:fs';
import { dirname, extname, resolve, sep } from 'node:path';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { statIfPresent } from '../files/read.js';

/** A pattern is an absolute path in which `*` stands for part of a name, and `**` for any number of folders. */
function expressionOf(pattern: string): RegExp {
  const wildcards: Record<string, string> = { '**/': '(.*/)?', '*': '[^/]*' };
  // The case of a source's name is often not the one that it is looked for by.
  return new RegExp(`^${pattern.replace(/\*\*\/|[^\w/]/g, (text) => wildcards[text] ?? `\\${text}`)}$`, 'is');
}

/** The part of a pattern before the first name that has a `*`. */
function fixedPartOf(pattern: string): string {
  const at = pattern.indexOf('*');
  return at < 0 ? pattern : dirname(pattern.slice(0, at + 1));
}

/** A pattern or a path, without the links in as much of it as exists. */
export function realPatternOf(pattern: string): string {
  let present = fixedPartOf(pattern);
  while (!existsSync(present)) present = dirname(present);
  return present === sep ? pattern : realpathSync.native(present) + pattern.slice(present.length);
}

/** The patterns for what a user has written, where a folder stands for all that is in it. */
export function declaredPatterns(folder: string, written: readonly string[]): string[] {
  return written.flatMap((each) => {
    const path = resolve(folder, each.replace(/(^|\/)\*\*\/?$/, '$1*'));
    return [path, `${path}/**/*`];
  });
}

/** The path, then each folder around it. */
export function withFoldersAround(path: string): string[] {
  return path === sep ? [] : [path, ...withFoldersAround(dirname(path))];
}

/** Tells whether a path matches any of the patterns. */
export function matcherOf(patterns: Iterable<string>): (path: string) => boolean {
  const all = [...new Set(patterns)];
  const exact = new Set(all.filter((pattern) => !pattern.includes('*')));
  const expressions = all.filter((pattern) => !exact.has(pattern)).map(expressionOf);
  return (path) => exact.has(path) || expressions.some((expression) => expression.test(path));
}

/** Some changed paths, to be tried against many patterns. A submodule or a link stands for all that is behind it. */
export class ChangedPaths {
  private readonly lowerCase: Set<string>;
  private readonly folders: string[];
  private readonly answers = new Map<string, boolean>();

  constructor(readonly paths: readonly string[]) {
    this.lowerCase = new Set(paths.map((path) => path.toLowerCase()));
    this.folders = paths.filter((path) => statIfPresent(path)?.isDirectory() ?? extname(path) === '');
  }

  touch(patterns: readonly string[]): boolean {
    return this.paths.length > 0 && patterns.some((each) => remember(this.answers, each, () => this.match(each)));
  }

  private match(pattern: string): boolean {
    const fixed = fixedPartOf(pattern);
    if (withFoldersAround(fixed.toLowerCase()).some((path) => this.lowerCase.has(path))) return true;
    if (fixed === pattern) return false;
    const expression = expressionOf(pattern);
    const goesDeeper = pattern.includes(sep, fixed.length + 1);
    return (
      this.paths.some((path) => expression.test(path)) ||
      (goesDeeper && this.folders.some((folder) => isWithin(fixed, folder)))
    );
  }
}

import { realpathSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import { isPattern, patternOf } from '../ada/project.js';
import { TestError } from '../errors.js';
import { readInput } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import { isFolder, listFolder } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import type { ClientFiles } from '../projects/client-files.js';
import type { TestFolder } from '../suite/discover.js';
import type { TestCase, Variant } from '../suite/test-case.js';
import { locateKey } from '../suite/test-yaml.js';

const refusal = ({ yaml }: TestFolder, problem: string): TestError =>
  new TestError(`${locateKey(yaml, ['cases'])}: cases: ${problem}`);

/** A variant for each file that `pattern` matches. With a wildcard in its last part a case is a file, and else a folder. */
export function caseVariants(pattern: string | undefined, test: TestFolder): Variant[] {
  if (pattern === undefined) return [];
  const parts = pattern.split('/');
  const fixed = parts.findIndex(isPattern);
  if (fixed < 0) throw refusal(test, `expected a pattern, such as inputs/*.txt, but found "${pattern}"`);
  const home = realpathSync.native(test.folder);
  const top = resolve(home, parts.slice(0, fixed).join('/'));
  if (isWithin(top, home))
    throw refusal(test, `${pattern} starts in a folder that holds the test itself. Give the cases one of their own.`);
  const matcher = patternOf(parts.slice(fixed).join('/'));
  const matches = (isFolder(top) ? filesUnder(top) : []).filter((path) => matcher.test(path));
  if (matches.length === 0)
    throw refusal(test, `no file matches ${pattern}. The pattern is relative to the test's directory.`);
  const isFile = isPattern(basename(pattern));
  const variants = matches.map((path): [string, Variant] => {
    const stem = isFile ? parse(path).name : undefined;
    const name = join(dirname(path), stem ?? '');
    const label = (name === '.' ? basename(top) : name).replaceAll('/', '__').replaceAll(/[^\p{L}\p{N}_.+-]/gu, '_');
    return [name, { label, case: { top: relative(home, top), folder: dirname(path), stem } }];
  });
  return [...new Map(variants).values()];
}

/** Puts the name of the test's case in the place of `{case}`. */
export function forCase(text: string, { variant }: TestCase): string {
  const own = variant?.case;
  return own ? text.replaceAll('{case}', () => own.stem ?? own.folder) : text;
}

/** The baseline of a case whose test names none. */
export function caseBaseline({ variant }: TestCase): string | undefined {
  return variant?.case && `${variant.case.stem ?? 'test'}.out`;
}

/** Adds the files of the test's case, if it is one, to the working directory. */
export function addCase(client: ClientFiles, test: TestCase, expected: string | undefined): void {
  const own = test.variant?.case;
  if (!own) return;
  if (expected === undefined && client.has('test.out'))
    throw refusal(test, 'each case has its own baseline. Remove test.out, or share it with "expected: test.out".');
  const { stem } = own;
  const folder = resolve(client.home, own.top, own.folder);
  const { files, folders } = listFolder(folder);
  const names = stem === undefined ? [...files, ...folders] : files.filter((name) => parse(name).name === stem);
  // Another runner's test.yaml belongs to the case. Ours has been read already.
  const taken = names.find((name) => client.has(name) && !/^test\.(yaml|opt)$/.test(name));
  if (taken !== undefined) throw refusal(test, `the test and this case both have a ${taken}. Rename one of the two.`);
  if (stem === undefined) client.addFolder(folder);
  else {
    client.origins.push(folder);
    for (const name of names) client.files.set(name, readInput(join(folder, name)));
  }
  client.places.set('.', folder);
}

import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { closest } from 'fastest-levenshtein';
import { messageOf, UsageError } from '../errors.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { decodeText, isFolder, readIfPresent } from '../files/read.js';
import { nameOf } from './discover.js';
import type { TestCase } from './test-case.js';

function notFound(what: string, given: string, tests: readonly TestCase[]): UsageError {
  const paths = tests.map(({ path }) => path);
  const nearest = paths.length > 0 ? `The nearest is ${closest(given, paths)}.` : 'The suite has no tests.';
  return new UsageError(`${what} "${given}" matches no test. ${nearest}`);
}

/** A path or name stands for its test, and for each variant of it. */
function indexByName(tests: readonly TestCase[]): Map<string, TestCase[]> {
  const index = new Map<string, TestCase[]>();
  for (const test of tests) {
    const whole = test.variant && test.name.slice(0, -`__${test.variant.label}`.length);
    for (const name of whole ? [test.name, whole] : [test.name]) remember(index, name, () => []).push(test);
  }
  return index;
}

const asName = (given: string): string => nameOf(given.replaceAll('\\', '/').replace(/^\.\/|\/+$/g, ''));

/** The tests with exactly these paths or names. `what` says where they were written. */
export function selectExactly(tests: readonly TestCase[], given: readonly string[], what: string): TestCase[] {
  const index = indexByName(tests);
  const found = given.flatMap((entry) => {
    const named = index.get(asName(entry));
    if (!named) throw notFound(what, entry, tests);
    return named;
  });
  return [...new Set(found)];
}

function patternOf(given: string): { test: (path: string) => boolean } {
  try {
    return new RegExp(given);
  } catch {
    return { test: (path) => path.includes(given) };
  }
}

/** Upstream's positional arguments: a directory, or a pattern searched in the path. A canonical name works too. */
export function selectMatching(tests: readonly TestCase[], given: readonly string[], cwd: string): TestCase[] {
  const index = indexByName(tests);
  const chosen = new Set(
    given.flatMap((argument) => {
      const written = resolve(cwd, argument);
      const folders = isFolder(written) ? [written, realpathSync(written)] : [];
      const inside = tests.filter(({ folder }) => folders.some((each) => isWithin(each, folder)));
      const pattern = patternOf(argument);
      const found =
        inside.length > 0
          ? inside
          : [...tests.filter(({ path }) => pattern.test(path)), ...(index.get(asName(argument)) ?? [])];
      if (found.length === 0) throw notFound('The argument', argument, tests);
      return found;
    }),
  );
  return tests.filter((test) => chosen.has(test));
}

/** The tests that a file lists, one path or name on each line. */
export function selectListed(tests: readonly TestCase[], file: string): TestCase[] {
  let text: string;
  try {
    const bytes = readIfPresent(file);
    if (!bytes) throw new Error(`There is no test list ${file}.`);
    text = decodeText(bytes, file);
  } catch (error) {
    throw new UsageError(messageOf(error));
  }
  const entries = text.split(/[\r\n]/).map((line) => line.trim());
  return selectExactly(
    tests,
    entries.filter((line) => line !== '' && !line.startsWith('#')),
    `${file}: the entry`,
  );
}

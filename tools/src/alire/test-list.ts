import { basename, dirname, join } from 'node:path';
import { factsOf } from '../ada/source-facts.js';
import { sourceText, stringLiteral, tokenize } from '../ada/tokens.js';
import { readInput } from '../files/input-file.js';
import { listFolder, readIfPresent } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import type { Variant } from '../suite/test-case.js';
import { isCrate, readCrate, type Crate } from './manifest.js';

/** A program that `alr test` runs. */
export interface TestProgram {
  /** Under the crate's `src`. */
  path: string;
  shouldFail: boolean;
  timeout: number | undefined;
}

const listProjectOf = ({ name }: Crate): string => `${name}_list_config`;

/** The project of a crate of `alr test`. It takes its mains from a list that only that command generates. */
export function listingProjectOf(crate: Crate): string | undefined {
  return listFolder(crate.folder)
    .files.filter((name) => name.endsWith('.gpr'))
    .map((name) => join(crate.folder, name))
    .find((path) => readIfPresent(path)?.toString().toLowerCase().includes(listProjectOf(crate)));
}

/** What a source says with `pragma Alire_Test (Key)`, `(Key, Value)` or `(Key => Value)`. */
export function testPragmasIn(source: string): Map<string, string> {
  const words = tokenize(source).map(({ kind, value }) => (kind === 'string' ? '""' : value));
  const pragmas = words.join(' ').matchAll(/\bpragma alire_test \( (\w+)(?: (?:,|=>) (\S+))? \)/g);
  return new Map([...pragmas].map(([, key = '', value = 'true']) => [key, value]));
}

export function testProgramsOf({ folder }: Crate): TestProgram[] {
  const bodies = filesUnder(join(folder, 'src')).filter((path) => path.endsWith('.adb'));
  return bodies.flatMap((path) => {
    const file = readInput(join(folder, 'src', path));
    const text = sourceText(file.bytes);
    const pragmas = testPragmasIn(text);
    // Whatever is not plainly a helper is a test, so that one that no longer parses fails and does not vanish.
    const isHelper = factsOf(file).isSubunit || (!factsOf(file).couldBeMain && /^\s*package\s+body\s/im.test(text));
    if (isHelper || pragmas.get('auxiliary_file') === 'true') return [];
    const timeout = Math.ceil(Number(pragmas.get('timeout')?.replaceAll('_', ''))) || undefined;
    return [{ path, shouldFail: pragmas.get('should_fail') === 'true', timeout }];
  });
}

/** The list of mains, by its path, if the crate wants one. */
export function testListOf(crate: Crate): [path: string, text: string][] {
  if (listingProjectOf(crate) === undefined) return [];
  const project = listProjectOf(crate);
  const list = testProgramsOf(crate).map(({ path }) => stringLiteral(basename(path)));
  const text = `abstract project ${project} is\n   Test_Files := (${list.join(', ')});\nend ${project};\n`;
  return [[join(crate.folder, 'config', `${project}.gpr`), Buffer.from(text).toString('latin1')]];
}

/** For a project of `alr test`, one variant of an `exec` test for each of its programs. */
export function testProgramVariants(projectPath: string): Variant[] {
  const crate = isCrate(dirname(projectPath)) ? readCrate(dirname(projectPath)) : undefined;
  if (!crate || listingProjectOf(crate) !== projectPath) return [];
  return testProgramsOf(crate).map(({ path, shouldFail, timeout }) => {
    const main = basename(path);
    const name = basename(main, '.adb').replace(`${crate.name}-`, '');
    return {
      label: join(dirname(path), name).replaceAll('/', '__'),
      settings: { main, ...(shouldFail && { status: 'nonzero' }), ...(timeout && { timeout }) },
    };
  });
}

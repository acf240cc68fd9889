import { readFileSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { digestOf, digestOfJson } from '../../files/digest.js';
import { isFolder } from '../../files/read.js';
import { filesUnder } from '../../files/walk.js';
import { mayBeRenamed, stemOf } from './obligation.js';

const WHY3_FOLDERS = ['theories', 'modules', 'stdlib', 'drivers'].map((name) => `../../share/why3/${name}`);
const SPARK_FOLDER = '../../../../share/spark/theories';

/** What an installed gnatwhy3 proves with. */
export interface Theories {
  digest: string;
  /** The names in them that look like generated ones. */
  names: Set<string>;
}

/** The words of a text that a canonical form would rename. */
export function renameableIn(text: string): string[] {
  return [...new Set(text.match(/\w+/g))].map(stemOf).filter(mayBeRenamed);
}

/** Undefined if they do not lie where the known releases have them. */
export function readTheories(gnatwhy3: string): Theories | undefined {
  const program = realpathSync(gnatwhy3);
  const ofWhy3 = WHY3_FOLDERS.map((folder) => join(program, folder)).filter(isFolder);
  const folders = [...ofWhy3, join(program, SPARK_FOLDER)];
  if (ofWhy3.length === 0 || !folders.every(isFolder)) return undefined;
  const files = folders.flatMap((folder) =>
    filesUnder(folder)
      .sort()
      .map((path) => ({ name: basename(path), text: readFileSync(join(folder, path), 'latin1') })),
  );
  return {
    digest: digestOfJson(files.map(({ name, text }) => [name, digestOf(text)])),
    names: new Set(renameableIn(files.map(({ text }) => text).join('\n'))),
  };
}

import { basename, join } from 'node:path';
import { stringLiteral } from '../ada/tokens.js';
import { listFolder, readIfPresent } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import type { Crate } from './manifest.js';

const listProjectOf = ({ name }: Crate): string => `${name}_list_config`;

/** The project of a crate of `alr test`. It takes its mains from a list that only that command generates. */
export function listingProjectOf(crate: Crate): string | undefined {
  return listFolder(crate.folder)
    .files.filter((name) => name.endsWith('.gpr'))
    .map((name) => join(crate.folder, name))
    .find((path) => readIfPresent(path)?.toString().toLowerCase().includes(listProjectOf(crate)));
}

/** That list, by its path, if the crate wants one. */
export function testListOf(crate: Crate): [path: string, text: string][] {
  if (listingProjectOf(crate) === undefined) return [];
  const mains = filesUnder(join(crate.folder, 'src')).filter((path) => path.endsWith('.adb'));
  const project = listProjectOf(crate);
  const list = mains.map((path) => stringLiteral(basename(path))).join(', ');
  const text = `abstract project ${project} is\n   Test_Files := (${list});\nend ${project};\n`;
  return [[join(crate.folder, 'config', `${project}.gpr`), Buffer.from(text).toString('latin1')]];
}

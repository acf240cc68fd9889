import { existsSync, realpathSync, symlinkSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../errors.js';
import { readInput } from '../files/input-file.js';
import { isWithin } from '../files/paths.js';
import { isFolder, listFolder } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { resetOwnFolder, writeFile } from '../files/write.js';
import { readInBodyMode, type Sparklib } from './sparklib.js';

export const SPARKLIB_PROJECT_FILE = /^sparklib.*\.gpr(\.templ)?$/;
const SOURCE_FILE = /\.ad.(\.in)?$/;

export type TreeKind = 'links' | 'copy' | 'body mode';

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), path.slice(dirname(path).length));
}

/** Lays a library out as a SPARK installation has it. Its two folders are replaced only if we made them. */
export function writeInstalledTree(library: Sparklib, root: string, kind: TreeKind): void {
  const [projects, sources] = [resolve(root, 'lib/gnat'), resolve(root, 'include/spark')];
  const proofs = join(library.projectFolder, 'proof');
  for (const folder of [projects, sources].map(realPathOf)) {
    const overlaps = [library.sourceFolder, proofs]
      .map(realPathOf)
      .some((part) => isWithin(part, folder) || isWithin(folder, part));
    if (overlaps) throw new UsageError(`${folder} overlaps the library's own files. Name a folder elsewhere.`);
  }
  const read = kind === 'body mode' && library.rewritesSources ? readInBodyMode(library.sourceFolder) : readInput;
  const place = (from: string, to: string, reader = readInput): void => {
    if (kind !== 'links') writeFile(to, reader(from).bytes);
    else {
      mkdirSync(dirname(to), { recursive: true });
      symlinkSync(from, to);
    }
  };
  resetOwnFolder(projects);
  resetOwnFolder(sources);
  for (const name of listFolder(library.projectFolder).files.filter((file) => SPARKLIB_PROJECT_FILE.test(file))) {
    place(join(library.projectFolder, name), join(projects, name));
  }
  if (kind === 'links') {
    // Linking whole folders keeps the tree right when a file is added to one of them.
    const { files, folders } = listFolder(library.sourceFolder);
    for (const name of [...files, ...folders]) place(join(library.sourceFolder, name), join(sources, name));
    if (isFolder(proofs)) place(proofs, join(projects, 'proof'));
    return;
  }
  for (const path of filesUnder(library.sourceFolder).filter((file) => SOURCE_FILE.test(file))) {
    place(join(library.sourceFolder, path), join(sources, path), read);
  }
  for (const path of filesUnder(proofs)) place(join(proofs, path), join(projects, 'proof', path));
}

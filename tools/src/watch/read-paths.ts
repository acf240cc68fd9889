import { delimiter, isAbsolute, join } from 'node:path';
import { splitLabel, type Reads } from '../observe/reads.js';
import type { World } from '../observe/world.js';
import { LOADER_CACHE } from '../process/shared-libraries.js';
import type { PathWatcher } from './path-watcher.js';

/** Watches the places at which a change could alter these reads. Returns whether any of them is new. */
export function watchReads(watcher: PathWatcher, reads: Reads, world: World, searchPath: string): boolean {
  const searched = searchPath.split(delimiter).filter((folder) => isAbsolute(folder));
  const pathsOf = (label: string): [path: string, isListed?: boolean][] => {
    const [kind, subject] = splitLabel(label);
    switch (kind) {
      case 'variable':
        return [];
      case 'program':
      case 'name':
        return searched.map((folder) => [join(folder, subject)]);
      case 'compilers':
        return searched.map((folder) => [folder, true]);
      case 'library':
        return [[LOADER_CACHE]];
      default:
        return [[world.localPath(subject), kind === 'folder']];
    }
  };
  return [...reads.keys()]
    .flatMap(pathsOf)
    .map(([path, isListed]) => watcher.add(path, isListed))
    .includes(true);
}

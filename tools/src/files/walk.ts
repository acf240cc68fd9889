import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, type Listing } from './read.js';

/** Called with a folder's path under the root ('' for the root). Returning false leaves its subfolders out. */
export type FolderVisitor = (path: string, listing: Listing) => boolean;

/** Visits every folder under `root`, through links, but never re-enters a folder that it is inside. */
export function walkFolders(
  root: string,
  visit: FolderVisitor,
  onUnreadable?: (path: string, error: unknown) => void,
): void {
  /** `ancestors` are the real paths of the folders entered, this one last. The root's is found on demand. */
  const descend = (path: string, ancestors: string[]): void => {
    const folder = join(root, path);
    let listing: Listing;
    try {
      listing = listFolder(folder);
    } catch (error) {
      if (!onUnreadable || path === '') throw error;
      onUnreadable(path, error);
      return;
    }
    if (!visit(path, listing) || listing.folders.length === 0) return;
    const real = ancestors.at(-1) ?? realpathSync.native(root);
    const inside = path === '' ? [real] : ancestors;
    for (const name of listing.folders) {
      const target = listing.links.includes(name) ? realpathSync.native(join(folder, name)) : join(real, name);
      if (!inside.includes(target)) descend(join(path, name), [...inside, target]);
    }
  };
  descend('', []);
}

/** The paths, relative to `root`, of every file under it. */
export function filesUnder(root: string): string[] {
  const files: string[] = [];
  walkFolders(root, (path, listing) => {
    for (const name of listing.files) files.push(join(path, name));
    return true;
  });
  return files;
}

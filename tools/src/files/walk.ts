import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { TestError } from '../errors.js';
import { listFolder, type Listing } from './read.js';

/** Folders that link to each other have more paths than could ever be walked, though none of them is a loop. */
const MAX_WAYS_IN = 100;

/**
 * Called with a folder's path under the root ('' for the root), and but for the root with its real path.
 * Returning false leaves its subfolders out.
 */
export type FolderVisitor = (path: string, listing: Listing, realPath?: string) => boolean;

interface WalkOptions {
  onUnreadable?: (path: string, error: unknown) => void;
  /** The root's, if the caller has it already. */
  rootListing?: Listing | undefined;
}

/** Visits every folder under `root`, through links, but never re-enters a folder that it is inside. */
export function walkFolders(root: string, visit: FolderVisitor, { onUnreadable, rootListing }: WalkOptions = {}): void {
  const waysIn = new Map<string, number>();
  /** `ancestors` are the real paths of the folders entered, this one last. The root's is found on demand. */
  const descend = (path: string, ancestors: string[]): void => {
    const folder = path === '' ? root : join(root, path);
    let listing: Listing;
    try {
      listing = (path === '' ? rootListing : undefined) ?? listFolder(folder);
    } catch (error) {
      if (!onUnreadable || path === '') throw error;
      onUnreadable(path, error);
      return;
    }
    if (!visit(path, listing, ancestors.at(-1)) || listing.folders.length === 0) return;
    const real = ancestors.at(-1) ?? realpathSync.native(root);
    if (listing.links.some((name) => listing.folders.includes(name))) {
      const ways = (waysIn.get(real) ?? 0) + 1;
      waysIn.set(real, ways);
      if (ways === MAX_WAYS_IN + 1) {
        const error = new TestError(
          `Links lead to ${real} in more ways than the limit of ${MAX_WAYS_IN}. Remove those that go round.`,
        );
        if (!onUnreadable) throw error;
        onUnreadable(path, error);
      }
      if (ways > MAX_WAYS_IN) return;
    }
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

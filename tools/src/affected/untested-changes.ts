import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { UsageError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import { workspaceSparklib, type Libraries } from '../library/libraries.js';
import type { Changes } from './changes.js';

/** Tests picked for a change to the workspace's library say nothing about it if they run against another. */
export function refuseUntestedChanges({ paths }: Changes, libraries: Libraries): void {
  const { workspace } = libraries;
  const own = libraries.presetName === undefined ? undefined : workspaceSparklib(workspace);
  if (!own) return;
  let tested: string;
  try {
    tested = libraries.sparklib().sourceFolder;
  } catch {
    // Each test that needs the library reports this.
    return;
  }
  if (realpathSync(tested) === realpathSync(own.sourceFolder)) return;
  const isLibraryFile = (path: string): boolean =>
    isWithin(own.sourceFolder, path) || /^sparklib[^/]*\.gpr$/.test(relative(own.projectFolder, path));
  // A submodule that holds the library shows as one path.
  const changed = paths.find((path) => isLibraryFile(path) || isWithin(path, own.sourceFolder));
  if (changed) {
    throw new UsageError(
      `${relative(workspace.root, changed)} has changed, but the tests would run against the library in ${tested}. Add --sparklib-source to test this checkout.`,
    );
  }
}

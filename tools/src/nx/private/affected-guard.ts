import { join, relative } from 'node:path';
import { UsageError } from '../../errors.js';
import { realpathSync } from 'node:fs';
import { isWithin } from '../../files/paths.js';
import { workspaceSparklib, type Libraries } from '../../library/libraries.js';
import { gitLines } from '../../process/git.js';
import type { Environment } from '../../process/run-process.js';
import type { GivenFlags } from '../../options/read.js';

/** The files that `nx affected` takes as changed, relative to the workspace. */
async function changedFiles(flags: GivenFlags, env: Environment, root: string, defaultBase: string): Promise<string[]> {
  const named = (flags.files ?? []).flatMap((files) => files.split(','));
  if (named.length > 0) return named;
  const head = flags.head?.at(-1) ?? env.NX_HEAD;
  const local = async (): Promise<string[]> => [
    ...(await gitLines(root, 'diff', '--name-only', '--no-renames', '--relative', '-z', 'HEAD')),
    ...(await gitLines(root, 'ls-files', '--others', '--exclude-standard', '-z')),
  ];
  if ([flags.uncommitted, flags.untracked].some((values) => values?.at(-1) === 'true')) return local();
  const base = flags.base?.at(-1) ?? env.NX_BASE ?? defaultBase;
  const committed = await gitLines(
    root,
    'diff',
    '--name-only',
    '--no-renames',
    '--relative',
    '-z',
    `${base}...${head ?? 'HEAD'}`,
    '--',
  );
  return head ? committed : [...committed, ...(await local())];
}

/** Tests picked for a change to the workspace's library say nothing about it if they run against another. */
export async function refuseUntestedChanges(
  flags: GivenFlags,
  libraries: Libraries,
  defaultBase: string,
): Promise<void> {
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
  const changed = (await changedFiles(flags, process.env, workspace.root, defaultBase)).find((path) =>
    isLibraryFile(join(workspace.root, path)),
  );
  if (changed) {
    throw new UsageError(
      `${changed} has changed, but the tests would run against the library in ${tested}. Add --sparklib-source to test this checkout.`,
    );
  }
}

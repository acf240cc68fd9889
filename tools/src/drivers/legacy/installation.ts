import { symlinkSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { remove } from '../../files/write.js';
import { writeInstalledTree } from '../../library/installed-tree.js';
import type { Environment } from '../../process/run-process.js';
import type { TestRun } from '../../steps/test-run.js';

/** Where the installation's own gnatprove goes. */
export const binFolderOf = ({ setting }: TestRun): string => join(setting.stage.roots[1], 'plain/bin');

/** The parts of an installation that hold no SPARKlib. */
const TOOL_FOLDERS = ['libexec', 'share'];

function linkToolFolders(prefix: string, gnatprove: string): void {
  for (const name of TOOL_FOLDERS) {
    remove(join(prefix, name));
    symlinkSync(resolve(gnatprove, '../..', name), join(prefix, name));
  }
}

/**
 * Makes an installation of SPARK that holds a copy of the library under test, and returns the variables that lead to
 * it. Support libraries look for SPARKlib in three ways: by variables of their own, along the project path, and
 * beside the gnatprove on PATH. Any way that we left out would lead to the installed library.
 */
export function stageInstallation(run: TestRun, gnatprove: string): Environment {
  const { libraries, stage, tools } = run.setting;
  const library = libraries.sparklib();
  const plain = dirname(binFolderOf(run));
  const bodyMode = library.rewritesSources ? join(stage.roots[1], 'body') : plain;
  writeInstalledTree(library, plain, 'copy');
  if (bodyMode !== plain) writeInstalledTree(library, bodyMode, 'body mode');
  linkToolFolders(plain, gnatprove);
  return {
    SPARKLIB_PROJECT_PATH: plain,
    SPARKLIB_BODYMODE_PROJECT_PATH: join(bodyMode, 'lib/gnat'),
    // The folders of that file would come before ours.
    GPR_PROJECT_PATH_FILE: undefined,
    GPR_PROJECT_PATH: [join(plain, 'lib/gnat'), ...libraries.listedFolders].join(delimiter),
    PATH: [binFolderOf(run), tools.env.PATH ?? []].flat().join(delimiter),
  };
}

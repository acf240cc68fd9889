import { resolve } from 'node:path';
import { Command } from 'commander';
import { writeInstalledTree } from '../../library/installed-tree.js';
import { Libraries } from '../../library/libraries.js';
import { selectSparklib } from '../../library/sparklib.js';
import { findWorkspaceRoot, loadWorkspace } from '../../suite/workspace.js';

function writeTree(folder: string, { source, copy }: { source?: string; copy?: boolean }): void {
  const library =
    source === undefined
      ? new Libraries(loadWorkspace(findWorkspaceRoot()), {}, { source: true }).sparklib()
      : selectSparklib([['--source', resolve(source)]]);
  writeInstalledTree(library, folder, copy ? 'copy' : 'links');
  console.log(resolve(folder));
}

export function sparklibTreeCommand(): Command {
  return new Command('sparklib-tree')
    .description('Lays a SPARKlib checkout out as an installation, and prints the value for SPARKLIB_PROJECT_PATH.')
    .argument('<folder>', 'gets lib/gnat and include/spark')
    .option('--source <dir>', "the checkout; by default, the workspace's own")
    .option('--copy', 'copy the files instead of linking to them')
    .action(writeTree);
}

import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { readIfPresent } from '../../files/read.js';
import { replaceUserFile } from '../../files/write.js';

async function init(): Promise<void> {
  const { adopt } = await import('../../nx/generators/init/adopt.js');
  const root = realpathSync(process.cwd());
  // Nothing is written until all is worked out, so a refusal leaves the repository as it was.
  const changes = new Map<string, Buffer>();
  const account = await adopt(
    {
      root,
      exists: (path) => changes.has(path) || existsSync(join(root, path)),
      read: (path) => changes.get(path) ?? readIfPresent(join(root, path)) ?? null,
      write: (path, content) => changes.set(path, Buffer.from(content)),
    },
    process.env,
  );
  for (const [path, content] of changes) {
    console.log(`${existsSync(join(root, path)) ? 'UPDATE' : 'CREATE'} ${path}`);
    replaceUserFile(join(root, path), content);
  }
  console.log(changes.size === 0 ? 'nx-ada is set up already, so nothing is changed.' : `\n${account.join('\n')}`);
}

export function initCommand(): Command {
  return new Command('init')
    .description('Sets up the current folder: Nx, workspace.json, and first tests for the mains and proofs in it.')
    .action(init);
}

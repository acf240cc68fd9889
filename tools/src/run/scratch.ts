import { lstatSync, mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../errors.js';
import { digestOf } from '../files/digest.js';
import { remove } from '../files/write.js';
import { tryLock } from '../process/lock.js';

/** Where one executor process does its work. */
export interface Scratch {
  /** Holds a working directory for each test. */
  workRoot: string;
  tempFolder: string;
  close: () => void;
}

function privateFolder(systemTemp: string): string {
  const user = process.getuid?.() ?? 0;
  const folder = join(realpathSync(systemTemp), `nx-ada-${user}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = lstatSync(folder);
  if (!stats.isDirectory() || stats.uid !== user)
    throw new UsageError(`${folder} belongs to someone else. Set TMPDIR to a folder of your own.`);
  return folder;
}

/**
 * Takes the workspace's first free scratch folder. A test thus has the same path from run to run, which
 * gnatprove's caches need, and what a killed or failed run left behind is replaced rather than piled up.
 */
export function openScratch(workspaceRoot: string, chosenRoot: string | undefined, systemTemp: string): Scratch {
  if (chosenRoot !== undefined) {
    const workRoot = realpathSync(chosenRoot);
    const tempFolder = mkdtempSync(join(workRoot, '.temp-'));
    return {
      workRoot,
      tempFolder,
      close: () => {
        remove(tempFolder);
      },
    };
  }
  const base = join(privateFolder(systemTemp), digestOf(workspaceRoot).slice(0, 8));
  for (let number = 1; ; number++) {
    const workRoot = `${base}-${number}`;
    const release = tryLock(`${workRoot}.lock`);
    if (!release) continue;
    const tempFolder = join(workRoot, '.temp');
    remove(tempFolder);
    mkdirSync(tempFolder, { recursive: true });
    return {
      workRoot,
      tempFolder,
      close: () => {
        remove(tempFolder);
        release();
      },
    };
  }
}

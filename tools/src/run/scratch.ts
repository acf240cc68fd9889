import { mkdirSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { remove } from '../files/write.js';
import type { Planner } from '../plan/planner.js';
import { tryLock } from '../process/lock.js';
import { privatePathFor } from '../suite/state-folder.js';

/** Where one executor process does its work. */
export interface Scratch {
  /** Holds a working directory for each test. */
  workRoot: string;
  tempFolder: string;
  close: () => void;
}

/**
 * Takes the workspace's first free scratch folder. A test thus has the same path from run to run, which
 * gnatprove's caches need, and what a killed or failed run left behind is replaced rather than piled up.
 */
export function openScratch({ workspace, options, tools }: Planner, chosenRoot = options.workRoot): Scratch {
  if (chosenRoot !== undefined) {
    const workRoot = realpathSync(chosenRoot);
    const tempFolder = mkdtempSync(join(workRoot, '.temp-'));
    return { workRoot, tempFolder, close: () => remove(tempFolder) };
  }
  const base = privatePathFor(workspace.root, tools.env.TMPDIR ?? tmpdir());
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

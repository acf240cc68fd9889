import { existsSync, mkdtempSync, renameSync, rmdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../errors.js';
import { isFolder, namesIn, readIfPresent } from '../files/read.js';
import { remove, resetOwnFolder } from '../files/write.js';
import { isXunit } from '../report/junit.js';
import type { RunOptions } from '../suite/run-options.js';
import { EXIT } from './main.js';

export interface FolderOptions {
  tempDir?: string;
  randomTempSubdir: boolean;
  devTemp?: string | true;
  oldOutputDir?: string;
  rotateOutputDirs?: boolean;
  xunitOutput?: string;
}

/** Prepares the folder that holds the working directories. Only a folder of ours is ever erased. */
export function openWorkFolder({ tempDir, randomTempSubdir, devTemp }: FolderOptions): Partial<RunOptions> {
  if (devTemp !== undefined) {
    const workRoot = resolve(devTemp === true ? 'tmp' : devTemp);
    resetOwnFolder(workRoot);
    return { workRoot, cleanup: 'none' };
  }
  if (tempDir === undefined) return {};
  if (!isFolder(tempDir))
    throw new UsageError(`--temp-dir: there is no folder ${tempDir}. Make it first.`, EXIT.failure);
  if (!randomTempSubdir) {
    resetOwnFolder(resolve(tempDir));
    return { workRoot: resolve(tempDir) };
  }
  const workRoot = mkdtempSync(resolve(tempDir, 'nx-ada-'));
  process.once('exit', () => namesIn(workRoot).length === 0 && rmdirSync(workRoot));
  return { workRoot };
}

/** Empties the folder for upstream's index and its file for each result, and returns it. */
export function clearResultFiles(
  { oldOutputDir, rotateOutputDirs, xunitOutput }: FolderOptions,
  reports: string,
): string {
  if (xunitOutput !== undefined && isXunit(readIfPresent(xunitOutput))) remove(xunitOutput);
  const current = oldOutputDir === undefined ? join(reports, 'new') : reports;
  if (rotateOutputDirs && oldOutputDir === undefined && existsSync(join(current, 'status'))) {
    const old = join(reports, 'old');
    resetOwnFolder(old);
    remove(old);
    renameSync(current, old);
  }
  resetOwnFolder(current);
  return current;
}

import { existsSync, mkdtempSync, renameSync, rmdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../errors.js';
import { isFolder, namesIn, readJsonIfSound } from '../files/read.js';
import { remove, resetOwnFolder } from '../files/write.js';
import type { TestResult } from '../report/result.js';
import { forgetReports } from '../report/write-reports.js';
import type { RunOptions } from '../suite/run-options.js';
import { EXIT } from './main.js';

export interface FolderOptions {
  tempDir?: string;
  randomTempSubdir: boolean;
  devTemp?: string | true;
  cleanupMode: RunOptions['cleanup'];
  outputDir?: string;
  oldOutputDir?: string;
  rotateOutputDirs?: boolean;
}

export interface WorkFolder extends Pick<RunOptions, 'workRoot' | 'cleanup'> {
  close: () => void;
}

/** Prepares the folder that holds the working directories. Only a folder of ours is ever erased. */
export function openWorkFolder({
  tempDir,
  randomTempSubdir,
  devTemp,
  cleanupMode: cleanup,
}: FolderOptions): WorkFolder {
  const keep = (): void => undefined;
  if (devTemp !== undefined) {
    const workRoot = resolve(devTemp === true ? 'tmp' : devTemp);
    resetOwnFolder(workRoot);
    return { workRoot, cleanup: 'none', close: keep };
  }
  if (tempDir === undefined) return { cleanup, close: keep };
  if (!isFolder(tempDir))
    throw new UsageError(`--temp-dir: there is no folder ${tempDir}. Make it first.`, EXIT.failure);
  if (!randomTempSubdir) {
    resetOwnFolder(resolve(tempDir));
    return { workRoot: resolve(tempDir), cleanup, close: keep };
  }
  const workRoot = mkdtempSync(resolve(tempDir, 'nx-ada-'));
  const close = (): void => {
    if (namesIn(workRoot).length === 0) rmdirSync(workRoot);
  };
  return { workRoot, cleanup, close };
}

export interface OutputFolders {
  /** Gets results.json and the reports beside it. */
  reports: string;
  /** Gets upstream's index and a file for each result. */
  current: string;
  /** The results of the run before. */
  previous: Pick<TestResult, 'name' | 'status'>[];
}

/** `--output-dir` defaults to the workspace's `out`. */
export function reportsFolder({ outputDir }: Pick<FolderOptions, 'outputDir'>, workspaceRoot: string): string {
  return outputDir === undefined ? join(workspaceRoot, 'out') : resolve(outputDir);
}

/** Empties the folder for this run's results. */
export function openOutputFolders(given: FolderOptions, workspaceRoot: string): OutputFolders {
  const { oldOutputDir, rotateOutputDirs } = given;
  const reports = reportsFolder(given, workspaceRoot);
  const current = oldOutputDir === undefined ? join(reports, 'new') : reports;
  const last = readJsonIfSound(resolve(oldOutputDir ?? reports, 'results.json')) as
    { tests?: OutputFolders['previous'] } | undefined;
  if (rotateOutputDirs && oldOutputDir === undefined && existsSync(current)) {
    const old = join(reports, 'old');
    resetOwnFolder(old);
    remove(old);
    renameSync(current, old);
  }
  resetOwnFolder(current);
  forgetReports(reports);
  return { reports, current, previous: last?.tests ?? [] };
}

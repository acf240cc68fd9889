import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { UsageError } from '../errors.js';
import { remove } from '../files/write.js';
import type { Entry } from '../plan/catalogue.js';
import { runScript } from '../process/run-script.js';
import type { TestResult } from '../report/result.js';
import { byName } from '../run/conclude.js';
import { EventLog, type RunEvent } from '../run/events.js';
import type { RunOptions } from '../suite/run-options.js';
import { isReadOnly, stateFolderOf } from '../suite/state-folder.js';
import { giveHeadStart, HEAD_START_VARIABLE } from './graph/head-start.js';
import { nxScriptFor } from './internals.js';
import { OPTIONS_VARIABLE } from './invocation.js';
import { UPDATE_SESSION } from './graph/projects.js';

const POLL_MS = 100;

/** The settings under which Nx starts fastest, and leaves nothing behind. */
export const QUICK_NX = {
  NX_DAEMON: 'false',
  NX_ISOLATE_PLUGINS: 'false',
  NX_TUI: 'false',
  FORCE_COLOR: '0',
  NO_COLOR: '1',
};

/** Nx keeps its own data in the workspace unless told otherwise. */
function writableFolders(root: string): Record<string, string> {
  if (!isReadOnly(root)) return {};
  const folder = stateFolderOf(root);
  return { NX_CACHE_DIRECTORY: join(folder, 'nx-cache'), NX_WORKSPACE_DATA_DIRECTORY: join(folder, 'nx-data') };
}

/** What an `nx` command left behind. */
export interface NxEnding {
  status: number;
  /** An error that quotes the end of its output. */
  failure: (detail: string) => UsageError;
}

/** Lends a folder for the files of one `nx` command, and a function that runs the command. */
export async function withNx<T>(
  workspaceRoot: string,
  use: (folder: string, nx: (args: string[], options: RunOptions) => Promise<NxEnding>) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'nx-ada-run-'));
  const log = join(folder, 'nx.log');
  const firstPass = join(folder, 'first-pass.json');
  const nx = async (args: string[], options: RunOptions): Promise<NxEnding> => {
    const env = {
      ...writableFolders(workspaceRoot),
      ...process.env,
      ...QUICK_NX,
      [OPTIONS_VARIABLE]: JSON.stringify(options),
      [HEAD_START_VARIABLE]: firstPass,
    };
    const ending = runScript(nxScriptFor(workspaceRoot), args, workspaceRoot, env, log);
    await giveHeadStart(firstPass, workspaceRoot, env, options);
    const status = await ending;
    const failure = (detail: string): UsageError => {
      const said = stripVTControlCharacters(readFileSync(log, 'utf8')).trim().split('\n').slice(-40).join('\n');
      return new UsageError(`Nx ended with status ${status}, ${detail}. It said:\n${said}`);
    };
    return { status, failure };
  };
  const cleanUp = (): void => remove(folder);
  process.once('exit', cleanUp);
  try {
    return await use(folder, nx);
  } finally {
    process.off('exit', cleanUp);
    cleanUp();
  }
}

/**
 * Runs tests as Nx tasks, so that they share Nx's cache with `nx run-many`, and returns one result for each,
 * sorted by name. `onEvent` sees each result once, as soon as it is known.
 */
export async function runThroughNx(
  workspaceRoot: string,
  entries: readonly Entry[],
  options: RunOptions,
  onEvent: (event: RunEvent) => void = () => undefined,
): Promise<TestResult[]> {
  if (entries.length === 0) return [];
  const targets = options.updateSessions
    ? [UPDATE_SESSION]
    : new Set(entries.map(({ targets: [first] }) => first ?? 'test'));
  const args = ['run-many', '--batch', '-t', ...targets, '-p', ...entries.map(({ project }) => project)];
  return withNx(workspaceRoot, async (folder, nx) => {
    const events = new EventLog(join(folder, 'events.jsonl'));
    const results = new Map<string, TestResult>();
    const drain = (): void => {
      for (const event of events.readNew()) {
        if (results.has(event.project)) continue;
        if (event.type === 'result') results.set(event.project, event.result);
        onEvent(event);
      }
    };
    const timer = setInterval(drain, POLL_MS);
    const { status, failure } = await nx(args, { ...options, eventFile: events.path }).finally(() =>
      clearInterval(timer),
    );
    drain();
    const all = [...results.values()].sort(byName);
    if (all.length === entries.length && (status === 0 || all.some(({ failsRun }) => failsRun))) return all;
    throw failure(`after ${all.length} of ${entries.length} results`);
  });
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { endGroup, newMark, OWNER_VARIABLE, watchGroup } from './reaper.js';
import type { Environment } from './run-process.js';

/** Runs a Node script for as long as it takes, with its output in a file. It does not outlive us. */
export async function runScript(
  script: string,
  args: readonly string[],
  cwd: string,
  env: Environment,
  logFile: string,
): Promise<number> {
  const mark = newMark();
  const log = openSync(logFile, 'w');
  const child = spawn(process.execPath, [script, ...args], {
    cwd,
    env: { ...env, [OWNER_VARIABLE]: mark },
    stdio: ['ignore', log, log],
    detached: true,
  });
  closeSync(log);
  if (child.pid) watchGroup(child.pid);
  const [status] = (await once(child, 'exit')) as [number | null];
  if (child.pid) endGroup(child.pid);
  return status ?? 1;
}

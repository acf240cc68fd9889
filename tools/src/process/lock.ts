import { readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../errors.js';

export function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

function isAbandoned(path: string): boolean {
  try {
    return !isAlive(Number(readlinkSync(path)));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return false;
    throw error;
  }
}

/**
 * Takes a lock between processes, and returns what releases it. The lock is a link to its holder's process id,
 * so a holder that was killed blocks nobody.
 */
export function tryLock(path: string): (() => void) | undefined {
  try {
    symlinkSync(String(process.pid), path);
    return () => {
      rmSync(path, { force: true });
    };
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
  // Two takers must not both clear an abandoned lock: the second would clear the first one's.
  const endClearing = isAbandoned(path) ? tryLock(`${path}.clearing`) : undefined;
  if (!endClearing) return undefined;
  if (isAbandoned(path)) rmSync(path, { force: true });
  endClearing();
  return tryLock(path);
}

/** Waits until it has the lock. */
export async function lock(path: string): Promise<() => void> {
  let release: (() => void) | undefined;
  while (!(release = tryLock(path))) await sleep(10);
  return release;
}

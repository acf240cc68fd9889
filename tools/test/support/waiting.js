import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export async function until(condition, what) {
  for (let tries = 0; !condition(); tries++) {
    if (tries > 3000) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(20);
  }
}

export const untilExists = (path) => until(() => existsSync(path), `${path} exists`);

/** A zombie has ended: it only waits for a parent to notice. */
export function isRunning(pid) {
  try {
    return !/\) [ZX] /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

/** Shell lines that say they have started, then wait until they may go on. */
export const gate = (folder) => `touch '${folder}/started'; until [ -e '${folder}/go' ]; do sleep 0.02; done`;

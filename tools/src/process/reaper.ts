import { spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { Socket } from 'node:net';

/** Set in each child's environment, to find the descendants that leave its process group. */
export const OWNER_VARIABLE = 'NX_ADA_OWNER';

const KILL_MARKED = `for file in $(grep -lsF "${OWNER_VARIABLE}=$1" /proc/[0-9]*/environ); do
  pid=\${file#/proc/}; kill -KILL "\${pid%/environ}"
done`;

// Its input ends when we do, however we end: that is the only thing that still works after SIGKILL.
const WATCH = `trap '' INT TERM HUP
while read -r line; do groups=$line; done
for group in $groups; do kill -KILL "-$group"; done
${KILL_MARKED}`;

const SHELL_ENV = { PATH: '/usr/bin:/bin' };
const owner = randomUUID();
const groups = new Set<number>();
let started = 0;
let lateNews: NodeJS.Timeout | undefined;
let watcher: ChildProcess | undefined;

/** A mark for one child. Call it before starting the child, so that the watcher is already there. */
export function newMark(): string {
  if (!watcher) {
    watcher = spawn('/bin/sh', ['-c', WATCH, 'nx-ada-reaper', owner], {
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
      env: SHELL_ENV,
    });
    watcher.unref();
    (watcher.stdin as Socket).on('error', () => undefined).unref();
  }
  return `${owner}.${++started}.`;
}

function tellWatcher(): void {
  clearTimeout(lateNews);
  lateNews = undefined;
  watcher?.stdin?.write(`${[...groups].join(' ')}\n`);
}

export function watchGroup(group: number): void {
  groups.add(group);
  tellWatcher();
}

export function signalGroup(group: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-group, signal);
  } catch {
    // The group has no member left.
  }
}

/** Kills what a finished child left in its group. */
export function endGroup(group: number): void {
  signalGroup(group, 'SIGKILL');
  groups.delete(group);
  // Another process usually starts at once, and one message then serves for both.
  lateNews ??= setTimeout(tellWatcher, 20).unref();
}

export function killMarked(mark: string): void {
  spawnSync('/bin/sh', ['-c', KILL_MARKED, 'nx-ada-reaper', mark], { stdio: 'ignore', env: SHELL_ENV });
}

/** Kills every descendant that is left, and waits until that is done. */
export async function reapAll(): Promise<void> {
  tellWatcher();
  const ending = watcher;
  watcher = undefined;
  if (ending?.exitCode !== null || ending.signalCode) return;
  ending.ref();
  ending.stdin?.end();
  await once(ending, 'exit');
}

import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOfJson } from '../../files/digest.js';
import { namesIn, readIfPresent } from '../../files/read.js';
import { remove, writeAtomically, writeFile } from '../../files/write.js';
import { isAlive, lock } from '../../process/lock.js';
import { fileNameOf } from '../../run/record.js';
import type { Ticket } from '../../run/tickets.js';
import type { Workspace } from '../../suite/workspace.js';

// Nx cannot see links, ignored files, tools or a library outside the workspace. So before it hashes anything,
// each test's own key is written to a file that is an input of the test's task.

const LEASE_MS = 30_000;

/** Relative to the state folder. */
export function keyPath(project: string): string {
  return `keys/${fileNameOf(project)}`;
}

const retiredFolder = (storeFolder: string): string => join(storeFolder, 'retired');
const leaseFolder = (workspace: Workspace): string => join(workspace.stateFolder, 'leases');

/** Nx caches every task that succeeds. This makes sure that what it holds for the key is never asked for again. */
export function retireKey(storeFolder: string, key: string): void {
  writeAtomically(join(retiredFolder(storeFolder), key), randomUUID());
}

/**
 * Runs of one workspace share the key files. A run holds a lease until Nx has hashed them, and waits for the
 * earlier leases of runs that wrote other keys.
 */
async function takeLease(workspace: Workspace, pid: number, digest: string): Promise<string> {
  const folder = leaseFolder(workspace);
  mkdirSync(folder, { recursive: true });
  // One run at a time joins the queue, so that of any two, one is sure to see the other.
  const leaveGate = await lock(join(folder, '.gate'));
  const lease = `${Date.now()}-${pid}-${digest}`;
  let earlier: string[];
  try {
    earlier = namesIn(folder).filter((name) => !name.startsWith('.'));
    writeFile(join(folder, lease), '');
  } finally {
    leaveGate();
  }
  const blocks = (other: string): boolean => {
    const [started, holder, wanted] = other.split('-');
    if (Date.now() - Number(started) >= LEASE_MS || !isAlive(Number(holder))) endLease(workspace, other);
    return wanted !== digest && existsSync(join(folder, other));
  };
  while (earlier.some(blocks)) await sleep(20);
  return lease;
}

/** Returns the lease, which is to be ended once Nx has hashed. `pid` is that of Nx. */
export async function publishKeys(
  workspace: Workspace,
  storeFolder: string,
  tickets: readonly Ticket[],
  pid: number,
): Promise<string> {
  const retired = new Set(namesIn(retiredFolder(storeFolder)));
  const files = tickets.map((ticket) => {
    const { key } = ticket.test;
    const salt = ticket.uncached
      ? randomUUID()
      : retired.has(key)
        ? readIfPresent(join(retiredFolder(storeFolder), key))?.toString()
        : '';
    return [keyPath(ticket.entry.project), `${ticket.found?.place ?? key}${salt ?? ''}\n`] as const;
  });
  const lease = await takeLease(workspace, pid, digestOfJson(files));
  for (const [path, content] of files) {
    if (readIfPresent(join(workspace.stateFolder, path))?.toString() !== content)
      writeAtomically(join(workspace.stateFolder, path), content);
  }
  return lease;
}

export function endLease(workspace: Workspace, lease: string): void {
  remove(join(leaseFolder(workspace), lease));
}

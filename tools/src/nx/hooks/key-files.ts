import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { digestOfJson } from '../../files/digest.js';
import { namesIn, readIfPresent } from '../../files/read.js';
import { remove, writeAtomically } from '../../files/write.js';
import { isAlive } from '../../process/lock.js';
import { fileNameOf } from '../../run/record.js';
import type { RunPlan } from '../../run/run-plan.js';
import type { Workspace } from '../../suite/workspace.js';

// Nx cannot see links, ignored files, tools or a library outside the workspace. So before it hashes anything,
// each test's own key is written to a file that is an input of the test's task.

const LEASE_MS = 30_000;

/** Relative to the state folder. */
export function keyPath(project: string): string {
  return `keys/${fileNameOf(project)}`;
}

const retiredFolder = (plan: RunPlan): string => join(plan.storeFolder, 'retired');
const leaseFolder = (workspace: Workspace): string => join(workspace.stateFolder, 'leases');

/** Nx caches every task that succeeds. This makes sure that what it holds for the key is never asked for again. */
export function retireKey(plan: RunPlan, key: string): void {
  writeAtomically(join(retiredFolder(plan), key), randomUUID());
}

/**
 * Runs of one workspace share the key files. A run holds a lease until Nx has hashed them, and waits for the
 * earlier leases of runs that wrote other keys.
 */
async function awaitTurn(workspace: Workspace, lease: string, digest: string): Promise<void> {
  const blocks = (other: string): boolean => {
    const [started, pid, wanted] = other.split('-');
    if (Date.now() - Number(started) < LEASE_MS && isAlive(Number(pid))) return other < lease && wanted !== digest;
    if (other !== lease) remove(join(leaseFolder(workspace), other));
    return false;
  };
  while (namesIn(leaseFolder(workspace)).some((name) => !name.startsWith('.') && blocks(name))) await sleep(20);
}

/** Returns the lease, which is to be ended once Nx has hashed. `pid` is that of Nx. */
export async function publishKeys(workspace: Workspace, plan: RunPlan, pid: number): Promise<string> {
  const retired = new Set(namesIn(retiredFolder(plan)));
  const files = Object.values(plan.tickets).flatMap((ticket) => {
    if (!ticket) return [];
    const { key } = ticket.test;
    const salt = ticket.uncached
      ? randomUUID()
      : retired.has(key)
        ? readIfPresent(join(retiredFolder(plan), key))?.toString()
        : '';
    return [[keyPath(ticket.entry.project), `${key}${salt ?? ''}\n`] as const];
  });
  const digest = digestOfJson(files);
  const lease = `${Date.now()}-${pid}-${digest}`;
  writeAtomically(join(leaseFolder(workspace), lease), '');
  await awaitTurn(workspace, lease, digest);
  for (const [path, content] of files) {
    if (readIfPresent(join(workspace.stateFolder, path))?.toString() !== content)
      writeAtomically(join(workspace.stateFolder, path), content);
  }
  return lease;
}

export function endLease(workspace: Workspace, lease: string): void {
  remove(join(leaseFolder(workspace), lease));
}

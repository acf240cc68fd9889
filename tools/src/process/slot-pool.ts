import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock, tryLock } from './lock.js';
import type { BorrowCore, Resources } from './scheduler.js';

const POLL_MS = 25;

/** Takes a share of a budget that several processes draw on, and returns what gives it back. */
export async function takeSlots(folder: string, wanted: Resources, budget: Resources): Promise<() => void> {
  const forMemory = Math.ceil((wanted.memoryMb / budget.memoryMb) * budget.cores);
  const count = Math.min(budget.cores, Math.max(wanted.cores, forMemory));
  mkdirSync(folder, { recursive: true });
  // One taker at a time collects slots, so that two wide tests cannot each hold half.
  const leaveGate = await lock(join(folder, 'gate'));
  const held: (() => void)[] = [];
  for (let slot = 0; held.length < count; slot = (slot + 1) % budget.cores) {
    const release = tryLock(join(folder, String(slot)));
    if (release) held.push(release);
    else if (slot === budget.cores - 1) await sleep(POLL_MS);
  }
  leaveGate();
  return () => {
    for (const release of held) release();
  };
}

/** Lends what `borrowHere` lends only while it is free in the other processes too, and none of them waits. */
export function borrowSlot(folder: string, budget: Resources, borrowHere: BorrowCore): BorrowCore {
  const freeSlot = (): (() => void) | undefined => {
    const leaveGate = tryLock(join(folder, 'gate'));
    let release: (() => void) | undefined;
    for (let slot = 0; leaveGate && !release && slot < budget.cores; slot++)
      release = tryLock(join(folder, String(slot)));
    leaveGate?.();
    return release;
  };
  return () => {
    const giveBack = borrowHere();
    const release = giveBack && freeSlot();
    if (!release) giveBack?.();
    return (
      release &&
      (() => {
        release();
        giveBack();
      })
    );
  };
}

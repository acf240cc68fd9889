import { setTimeout as sleep } from 'node:timers/promises';
import { CoreShare } from '#src/process/core-share.js';
import { schedule } from '#src/process/scheduler.js';
import { borrowSlot, takeSlots } from '#src/process/slot-pool.js';
import { tempFolder } from '../support/folders.js';

/** Schedules jobs of one core, each with so many parts, and returns the jobs that had a part running at each start. */
async function busyAtEachStart(partCounts, budget) {
  const busy = [];
  const seen = [];
  const part = async (job) => {
    seen.push([...busy, job].sort().join(''));
    busy.push(job);
    await sleep(40);
    busy.splice(busy.indexOf(job), 1);
  };
  const jobs = partCounts.map((count, job) => ({
    cores: 1,
    memoryMb: 10,
    expectedSeconds: -job,
    async run(borrowCore) {
      const share = new CoreShare(1, borrowCore, () => undefined);
      await Promise.all(Array.from({ length: count }, () => share.run(() => part(job))));
    },
  }));
  await schedule(jobs, budget);
  return seen;
}

test('no core is lent while a job waits, and the last job gets them all', async () => {
  const seen = await busyAtEachStart([12, 1, 1, 1], { cores: 3, memoryMb: 100 });
  expect(seen.slice(0, 3)).toEqual(['0', '01', '012']);
  expect(seen.findIndex((jobs) => jobs.includes('00'))).toBeGreaterThan(seen.findIndex((jobs) => jobs.includes('3')));
  expect(seen).toContain('000');
  expect(Math.max(...seen.map((jobs) => jobs.length))).toBe(3);
});

test('a core is lent only with the memory that goes with it', async () => {
  expect(await busyAtEachStart([3], { cores: 3, memoryMb: 25 })).toEqual(['0', '00', '00']);
});

test('a core that another process holds is not lent', async () => {
  const [folder, budget, one] = [tempFolder(), { cores: 2, memoryMb: 10 }, { cores: 1, memoryMb: 0 }];
  let onLoan = 0;
  const borrow = borrowSlot(folder, budget, () => (onLoan++, () => onLoan--));
  const share = new CoreShare(1, borrow, () => undefined);
  await takeSlots(folder, one, budget);
  const releaseOther = await takeSlots(folder, one, budget);
  expect(share.available).toBe(1);
  releaseOther();
  expect([share.available, onLoan]).toEqual([2, 0]);
});

import { setImmediate as tick } from 'node:timers/promises';
import fc from 'fast-check';
import { nextJob, schedule } from '#src/process/scheduler.js';

const job = (cores, expectedSeconds, memoryMb = 0) => ({ cores, expectedSeconds, memoryMb });

test("a job's followers start after it, though cores are free", async () => {
  const events = [];
  const named = (name) => ({ ...job(1), run: async () => (events.push(name), await tick(), events.push('end')) });
  await schedule([{ ...named('first'), followers: [named('a'), named('b')] }], { cores: 3, memoryMb: 0 });
  expect(events).toEqual(['first', 'end', 'a', 'b', 'end', 'end']);
});

test('every job runs once, and never beyond the cores or the memory', async () => {
  const anyJob = fc.record({
    cores: fc.integer({ min: 1, max: 6 }),
    memoryMb: fc.nat(12),
    expectedSeconds: fc.option(fc.nat(9), { nil: undefined }),
    ticks: fc.nat(3),
  });
  const property = fc.asyncProperty(
    fc.array(anyJob, { maxLength: 12 }),
    fc.integer({ min: 1, max: 4 }),
    async (jobs, cores) => {
      const used = { cores: 0, memoryMb: 0 };
      const ran = [];
      const runnable = jobs.map((each, index) => ({
        ...each,
        async run() {
          const take = (sign) => {
            used.cores += sign * Math.min(each.cores, cores);
            used.memoryMb += sign * Math.min(each.memoryMb, 10);
          };
          take(1);
          expect(used.cores).toBeLessThanOrEqual(cores);
          expect(used.memoryMb).toBeLessThanOrEqual(10);
          for (let count = 0; count < each.ticks; count++) await tick();
          take(-1);
          ran.push(index);
        },
      }));
      await schedule(runnable, { cores, memoryMb: 10 });
      expect(ran.sort((a, b) => a - b)).toEqual(jobs.map((_, index) => index));
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 200 });
});

test('the longest goes first, after any that never ran', async () => {
  const order = [];
  const jobs = [1, 30, undefined, 5].map((seconds) => ({ ...job(1, seconds), run: async () => order.push(seconds) }));
  await schedule(jobs, { cores: 1, memoryMb: 1 });
  expect(order).toEqual([undefined, 30, 5, 1]);
});

test('a small job fills a free core only while that cannot delay a wide one', () => {
  const running = [{ job: job(1, 10), expectedEnd: 10 }];
  const queue = [job(2, 100), job(1, 50), job(1, 3)];
  expect(nextJob(queue, running, job(1), 0)).toBe(2);
  expect(nextJob(queue, running, job(1), 8)).toBe(-1);
});

test('of jobs that never ran, the heaviest starts first', async () => {
  const order = [];
  const jobs = [1, 30, 2].map((weight) => ({ ...job(1), weight, run: async () => void order.push(weight) }));
  await schedule([{ ...job(1, 5), weight: 99, run: async () => void order.push('known') }, ...jobs], job(1));
  expect(order).toEqual([30, 2, 1, 'known']);
});

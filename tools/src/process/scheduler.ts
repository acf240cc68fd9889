export interface Resources {
  cores: number;
  memoryMb: number;
}

/** Lends a running job one more core, if no other work wants it, and returns what gives it back. */
export type BorrowCore = () => (() => void) | undefined;

export interface Job extends Resources {
  /** From history. A job that never ran is taken to be long. */
  expectedSeconds?: number;
  /** Of two jobs that are otherwise alike, the heavier starts first. */
  weight?: number;
  /** Starts before all that are not. */
  isUrgent?: boolean;
  run: (borrowCore: BorrowCore) => Promise<void>;
  /** Jobs that wait for this one to end. */
  followers?: Job[];
}

interface Running {
  job: Job;
  expectedEnd: number;
}

const UNKNOWN_SECONDS = 1e9;

const durationOf = (job: Job): number => job.expectedSeconds ?? UNKNOWN_SECONDS;
const fits = (job: Resources, free: Resources): boolean => job.cores <= free.cores && job.memoryMb <= free.memoryMb;

function add(to: Resources, amount: Resources, sign: 1 | -1): void {
  to.cores += sign * amount.cores;
  to.memoryMb += sign * amount.memoryMb;
}

/**
 * The job to start now, as an index into `queue`, or -1. When the first job must wait, a later one goes ahead
 * only if it should end before the first can start, or takes nothing that the first needs. So none starves.
 */
export function nextJob(queue: readonly Job[], running: readonly Running[], free: Resources, now: number): number {
  const [first] = queue;
  if (!first || free.cores === 0) return -1;
  if (fits(first, free)) return 0;
  const spare = { ...free };
  let firstStarts = now;
  for (const { job, expectedEnd } of running.toSorted((a, b) => a.expectedEnd - b.expectedEnd)) {
    add(spare, job, 1);
    firstStarts = expectedEnd;
    if (fits(first, spare)) break;
  }
  add(spare, first, -1);
  return queue.findIndex((job) => fits(job, free) && (now + durationOf(job) <= firstStarts || fits(job, spare)));
}

/** Runs jobs within a budget, longest first. A job larger than the budget runs when it can have all of it. */
export async function schedule(jobs: readonly Job[], budget: Resources): Promise<void> {
  const queue: Job[] = [];
  const enqueue = (more: readonly Job[]): void => {
    for (const job of more)
      queue.push({
        ...job,
        cores: Math.min(job.cores, budget.cores),
        memoryMb: Math.min(job.memoryMb, budget.memoryMb),
      });
    queue.sort(
      (a, b) =>
        Number(b.isUrgent ?? 0) - Number(a.isUrgent ?? 0) ||
        durationOf(b) - durationOf(a) ||
        b.cores - a.cores ||
        (b.weight ?? 0) - (a.weight ?? 0),
    );
  };
  enqueue(jobs);
  const free = { ...budget };
  const running = new Map<Running, Promise<Running>>();
  const lenderTo =
    (job: Resources): BorrowCore =>
    () => {
      const loan = { cores: 1, memoryMb: job.memoryMb / job.cores };
      if (queue.length > 0 || !fits(loan, free)) return undefined;
      add(free, loan, -1);
      return () => {
        add(free, loan, 1);
      };
    };
  while (queue.length > 0 || running.size > 0) {
    const now = performance.now() / 1000;
    const index = nextJob(queue, [...running.keys()], free, now);
    const [job] = index < 0 ? [] : queue.splice(index, 1);
    if (job) {
      const started = { job, expectedEnd: now + durationOf(job) };
      add(free, job, -1);
      running.set(
        started,
        job.run(lenderTo(job)).then(() => started),
      );
    } else {
      const finished = await Promise.race(running.values());
      running.delete(finished);
      add(free, finished.job, 1);
      if (finished.job.followers) enqueue(finished.job.followers);
    }
  }
}

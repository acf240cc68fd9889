import type { BorrowCore } from './scheduler.js';

const POLL_MS = 50;

/** Runs the parts of one job, a core each: on the job's own cores, and on any that the run can spare. */
export class CoreShare {
  private readonly waiting: (() => void)[] = [];
  private readonly loans: (() => void)[] = [];
  private running = 0;
  private timer: NodeJS.Timeout | undefined;

  /** While parts run, `onCores` is told again and again how many cores they may use between them. */
  constructor(
    private readonly own: number,
    private readonly borrowCore: BorrowCore,
    private readonly onCores: (cores: number) => void,
  ) {}

  /** The cores that the job holds, and those that nobody uses. */
  get available(): number {
    const idle: (() => void)[] = [];
    for (let loan = this.borrowCore(); loan; loan = this.borrowCore()) idle.push(loan);
    for (const giveBack of idle) giveBack();
    return this.own + this.loans.length + idle.length;
  }

  async run<T>(part: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.waiting.push(start);
      this.settle();
    });
    try {
      return await part();
    } finally {
      this.running--;
      this.settle();
    }
  }

  private settle(): void {
    // A loan is given back first, so that it is renewed only if no other work has come to want it.
    while (this.loans.length > Math.max(0, this.running - this.own)) this.loans.pop()?.();
    while (this.waiting.length > 0 && (this.running < this.own || this.borrow())) {
      this.running++;
      this.waiting.shift()?.();
    }
    clearTimeout(this.timer);
    if (this.running === 0) return;
    this.onCores(this.available);
    // Other processes free cores too, and tell nobody.
    this.timer = setTimeout(() => this.settle(), POLL_MS);
  }

  private borrow(): boolean {
    const loan = this.borrowCore();
    if (loan) this.loans.push(loan);
    return loan !== undefined;
  }
}

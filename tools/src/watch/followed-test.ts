import type { Reads } from '../observe/reads.js';
import type { World } from '../observe/world.js';
import type { TestResult } from '../report/result.js';
import type { Ticket } from '../run/tickets.js';

/** A test that changes what it reads would otherwise run without end. */
const MAX_DISTURBED_RUNS = 3;

export interface RunInProgress {
  control: AbortController;
  hasStarted: boolean;
}

/** One test from save to save: its verdict or its run in progress, and what that rests on. */
export class FollowedTest {
  result: TestResult | undefined;
  attempt: RunInProgress | undefined;
  /** Those behind its result. While it runs, what it read the last time, as that was at its start. */
  reads: Reads = new Map();
  /** What it reads changed during each of its last runs, so that we gave up on it. */
  isRestless = false;
  /** Set from its result until that is known to hold: whether any file changed while it ran. */
  unconfirmed: { sawChange: boolean } | undefined;
  private disturbedRuns = 0;

  constructor(public ticket: Ticket) {}

  /** `hasOtherReads` if its reads would not find the same in `world`. */
  isOutdated({ test }: Ticket, hasOtherReads: boolean, world: World): boolean {
    const { attempt, result, unconfirmed } = this;
    const hasOtherKey = test.key !== this.ticket.test.key;
    if (hasOtherKey || !(attempt ?? unconfirmed)) {
      this.confirm();
      return hasOtherKey || hasOtherReads || !result;
    }
    // A file that changes and changes back leaves the key as it was, and the test with an ERROR.
    const isDisturbed = hasOtherReads || (result?.status === 'ERROR' && unconfirmed?.sawChange === true);
    if (isDisturbed && this.disturbedRuns++ < MAX_DISTURBED_RUNS) return true;
    if (attempt) return false;
    this.isRestless = hasOtherReads;
    if (hasOtherReads) this.readAgain(world);
    this.confirm();
    return false;
  }

  /** No run reuses its result. One that ran out of time would mostly hold the others up again. */
  get alwaysRuns(): boolean {
    return this.result?.repeatable === false && !this.result.timedOut;
  }

  confirm(): void {
    this.unconfirmed = undefined;
    this.disturbedRuns = 0;
  }

  cancel(): void {
    this.attempt?.control.abort();
    this.attempt = undefined;
  }

  begin(ticket: Ticket): RunInProgress {
    this.ticket = ticket;
    this.result = this.unconfirmed = undefined;
    this.isRestless = false;
    return (this.attempt = { control: new AbortController(), hasStarted: false });
  }

  end(result: TestResult, reads: Reads, sawChange: boolean): void {
    // A file that changed while the test read it is missing from its new reads.
    this.reads = result.repeatable ? reads : new Map([...this.reads, ...reads]);
    this.result = result;
    this.attempt = undefined;
    this.unconfirmed = { sawChange };
  }

  readAgain(world: World): void {
    this.reads = new Map([...this.reads.keys()].map((label) => [label, world.stateOf(label, this.ticket.searchPath)]));
  }
}

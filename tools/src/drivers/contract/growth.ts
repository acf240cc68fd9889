import type { CaseOutcome } from '../../harness/outcome.js';
import { MAX_WORK, WORK_MARK } from './program.js';
import type { ContractSettings } from './settings.js';

const FIRST_SIZE = 8;
const WALKS_AT_A_SIZE = 32;
/** Twice the size may cost eight times the work, and the dearest call may not have been seen yet. */
const CHEAP_WORK = MAX_WORK / 20;

function workIn({ values }: CaseOutcome): number {
  const last = values.at(-1) ?? '';
  return last.startsWith(WORK_MARK) ? Number(last.slice(1)) : 0;
}

/**
 * How long arrays and walks are. Contracts can take far longer than the code, and a slow call must not pass for a
 * hang, so both start short and double for as long as they stay cheap.
 */
export class Growth {
  private size = FIRST_SIZE;
  private ceiling: number;
  private walksSeen = 0;

  constructor(private readonly settings: Pick<ContractSettings, 'samples' | 'steps' | 'lengths'>) {
    const { steps, lengths } = settings;
    this.ceiling = Math.max(lengths.high - lengths.low, steps / 2);
  }

  get steps(): number {
    return Math.min(this.settings.steps, 2 * this.size);
  }

  get longest(): number {
    const { low, high } = this.settings.lengths;
    return Math.min(high, low + this.size);
  }

  /** How many more walks must be seen before the size can change. */
  get walksLeft(): number {
    const needed = Math.min(WALKS_AT_A_SIZE, Math.ceil(this.settings.samples / WALKS_AT_A_SIZE));
    return this.size < this.ceiling ? needed - this.walksSeen : Infinity;
  }

  learn(outcomes: readonly CaseOutcome[]): void {
    const work = outcomes.reduce((most, outcome) => Math.max(most, workIn(outcome)), 0);
    this.walksSeen += outcomes.length;
    if (work >= MAX_WORK) this.size = Math.max(FIRST_SIZE, this.size / 2);
    if (work >= CHEAP_WORK) this.ceiling = this.size;
    if (this.walksLeft > 0) return;
    this.size *= 2;
    this.walksSeen = 0;
  }
}

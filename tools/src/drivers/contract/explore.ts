import { remember } from '../../files/memo.js';
import { Random } from '../../harness/inputs/random.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import { Growth } from './growth.js';
import { pooledInputsOf, type WalkOperation } from './operation.js';
import { STEP_MARKS } from './program.js';
import type { ContractSettings } from './settings.js';
import type { TestedPackage } from './subject.js';
import { failureIn, isAlike, refuseUnmade, type Failure, type WalkRunner } from './walk-runner.js';
import { Walker, type Walk } from './walk.js';

/** A subprogram is tried this many times for each sample that it should get. */
const TRIES_FOR_A_SAMPLE = 20;
const MAX_STEPS_IN_A_BATCH = 10_000;
const BATCH_MS = 200;
/** Of one operation. Each has another message. */
const MAX_FAILURES = 4;

/** How often each mark ended a step of one operation. */
export type MarkCounts = Record<string, number | undefined>;

export const realCallsIn = (tally: MarkCounts): number =>
  (tally[STEP_MARKS.returned] ?? 0) + (tally[STEP_MARKS.trivial] ?? 0) + (tally[STEP_MARKS.intended] ?? 0);

const FAILED = 'failed';

/** Runs the walks of a test, and keeps the shortest failure of each kind. */
export class Explorer {
  readonly failures = new Map<WalkOperation, Failure[]>();
  /** Those that ran out of time before they had all their samples. */
  readonly cutShort = new Set<WalkOperation>();
  private readonly tallies = new Map<WalkOperation, MarkCounts>();
  private readonly growths = new Map<string, Growth>();
  private readonly hung = new Set<WalkOperation>();

  constructor(
    private readonly subject: TestedPackage,
    private readonly settings: ContractSettings,
    private readonly runner: WalkRunner,
    private readonly options: { keepsState: boolean; seconds: number },
  ) {}

  tallyOf(operation: WalkOperation): MarkCounts {
    return remember(this.tallies, operation, () => ({}));
  }

  /** Walks that failed in an earlier run. Their values may no longer be possible, which is no error. */
  async retry(walks: readonly Walk[]): Promise<void> {
    for (const walk of walks) this.noteFailure(walk, (await this.runner.run([walk]))[0] as CaseOutcome);
  }

  /** Calls an operation until it has had its samples. A failure counts as one, and does not hide the next. */
  async sample(focus: WalkOperation): Promise<void> {
    const { samples, seed } = this.settings;
    const random = new Random(seed, focus.name);
    const walker = new Walker(this.subject, focus, { keepsState: this.options.keepsState, random });
    const tally = this.tallyOf(focus);
    const done = (): number => realCallsIn(tally) + (tally[FAILED] ?? 0);
    const wanted = done() + samples;
    const deadline = Date.now() + this.options.seconds * 1000;
    // Walks over the same types make the same calls, so what they cost is learnt once.
    const types = pooledInputsOf(focus)
      .map(({ root }) => root)
      .sort();
    const growth = remember(this.growths, [...new Set(types)].join() || focus.name, () => new Growth(this.settings));
    for (let tries = 0, batchSteps = 1; done() < wanted && tries < samples * TRIES_FOR_A_SAMPLE;) {
      if (this.hung.has(focus) || tally[STEP_MARKS.uncompiled]) return;
      // However slow it is, it gets the chance of a real call.
      if (Date.now() > deadline && (tally[STEP_MARKS.returned] ?? tries > TRIES_FOR_A_SAMPLE)) {
        this.cutShort.add(focus);
        return;
      }
      const walks: Walk[] = [];
      const room = tries + wanted - done();
      for (let planned = 0; planned < batchSteps && tries < room && walks.length < growth.walksLeft;) {
        // An operation that fails may still be the only way to some states, so a few walks keep it.
        const isBold = random.below(4) === 0;
        const walk = walker.plan(growth.steps, (each) => this.hung.has(each) || (!isBold && this.failures.has(each)));
        planned += walk.steps.length;
        tries += walk.steps.filter(({ operation }) => operation === focus).length;
        if (!walk.steps.some(({ operation }) => this.hung.has(operation)))
          walks.push({ ...walk, longest: growth.longest });
      }
      const start = Date.now();
      const outcomes = await this.runner.run(walks);
      for (const [index, walk] of walks.entries()) this.count(walk, outcomes[index] as CaseOutcome);
      growth.learn(outcomes);
      batchSteps = Math.min(batchSteps * (Date.now() - start < BATCH_MS ? 4 : 0.5), MAX_STEPS_IN_A_BATCH);
    }
  }

  private count(walk: Walk, outcome: CaseOutcome): void {
    if (outcome.ending !== 'returned') refuseUnmade(walk, outcome);
    for (const [index, mark] of outcome.values.entries())
      if (mark.length === 1) this.add(walk.steps[index]?.operation as WalkOperation, mark);
    this.noteFailure(walk, outcome);
  }

  private add(operation: WalkOperation, mark: string): void {
    const tally = this.tallyOf(operation);
    tally[mark] = (tally[mark] ?? 0) + 1;
  }

  private noteFailure(walk: Walk, outcome: CaseOutcome): void {
    const failure = failureIn(walk, outcome);
    if (!failure) return;
    const { operation } = failure;
    this.add(operation, FAILED);
    if (outcome.ending === 'hung') this.hung.add(operation);
    const known = remember(this.failures, operation, () => []);
    const twin = known.find((each) => isAlike(each, failure));
    if (!twin && known.length < MAX_FAILURES) known.push(failure);
    else if (twin && failure.walk.steps.length < twin.walk.steps.length) known[known.indexOf(twin)] = failure;
  }
}

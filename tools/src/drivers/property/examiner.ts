import { drawsIn, replayOf, shownIn, type Draw } from '../../harness/inputs/choices.js';
import { compareDraws, shrink } from '../../harness/inputs/shrink.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import type { Fault, Judge } from './judge.js';
import type { Trial, TrialRunner } from './program/trials.js';
import type { PropertyFinding, Report, Subject } from './report.js';

const BATCH_TRIALS = 1000;
/** Shrinking starts from the simplest of this many failures. */
const STARTS = 100;

/** A case hung. Each further one might cost the whole limit again, so the test ends. */
export class Hung extends Error {}

interface Pending {
  subject: Subject;
  trials: Trial[];
  /** No other trial could be made for it. */
  isComplete: boolean;
}

/** Runs the trials of generated tests in batches, and shrinks and reports those that fail. */
export class Examiner {
  /** Steps by which shrinking moves a value, besides 1. */
  strides: bigint[] = [];
  private pending: Pending[] = [];
  private waiting = 0;

  constructor(
    readonly runner: TrialRunner,
    private readonly judge: Judge,
    private readonly report: Report,
  ) {}

  async submit(subject: Subject, trials: Trial[], isComplete = false): Promise<void> {
    this.pending.push({ subject, trials, isComplete });
    if ((this.waiting += trials.length) >= BATCH_TRIALS) await this.flush();
  }

  async flush(): Promise<void> {
    const { pending } = this;
    [this.pending, this.waiting] = [[], 0];
    const outcomes = await this.runner.run(pending.flatMap(({ trials }) => trials));
    let start = 0;
    for (const { subject, trials, isComplete } of pending) {
      const failure = await this.failureAmong(subject, trials, outcomes.slice(start, (start += trials.length)));
      if (subject.label === this.report.focus) this.report.example = await this.spelledOut(trials[0] as Trial);
      this.report.record(subject, trials.length, isComplete, failure?.fault, failure?.finding);
      if (failure?.hung) throw new Hung();
    }
  }

  /** Runs trials at once, for what they print. Their faults are the model's, and leave undefined. */
  async observe(trials: Trial[], verbose = false): Promise<(CaseOutcome | undefined)[]> {
    const subject: Subject = { group: 'logic', label: 'logic', cells: () => [] };
    const outcomes = await this.runner.run(trials, verbose);
    const failure = await this.failureAmong(subject, trials, outcomes);
    if (!failure) return outcomes;
    this.report.record(subject, trials.length, false, failure.fault, failure.finding);
    if (failure.hung) throw new Hung();
    return outcomes.map((outcome, index) =>
      this.judge.faultOf(trials[index] as Trial, outcome) ? undefined : outcome,
    );
  }

  /** A subject for which no trial could be made. */
  async refuse(subject: Subject, fault: Fault): Promise<void> {
    await this.flush();
    this.report.record(
      subject,
      0,
      false,
      fault,
      this.report.wants(subject, fault) ? { subject, fault, values: [] } : undefined,
    );
  }

  /** The same trial with every choice given. */
  private async spelledOut(trial: Trial): Promise<Trial> {
    const outcomes = await this.runner.run([{ ...trial, mode: 'make' }], true);
    return { ...trial, ...replayOf(outcomes.flatMap(drawsIn)) };
  }

  private async failureAmong(
    subject: Subject,
    trials: readonly Trial[],
    outcomes: readonly CaseOutcome[],
  ): Promise<{ fault: Fault; finding?: PropertyFinding; hung: boolean } | undefined> {
    const failures = trials.flatMap((trial, index) => {
      const outcome = outcomes[index] as CaseOutcome;
      const fault = outcome.ending === 'unrun' ? undefined : this.judge.faultOf(trial, outcome);
      return fault ? [{ trial, fault, hung: outcome.ending === 'hung' }] : [];
    });
    const hung = failures.some((failure) => failure.hung);
    const first =
      failures.find((failure) => failure.hung) ?? failures.find(({ fault }) => fault.kind !== 'code') ?? failures[0];
    if (!first) return undefined;
    const { fault } = first;
    if (!this.report.wants(subject, fault)) return { fault, hung };
    const alike = hung
      ? [first]
      : failures.filter((failure) => failure.fault.identity === fault.identity).slice(0, STARTS);
    const finding = await this.simplest(
      alike.map(({ trial }) => trial),
      fault,
    );
    return { fault, hung, finding: { subject, ...finding } };
  }

  private async simplest(trials: Trial[], fault: Fault): Promise<Omit<PropertyFinding, 'subject'>> {
    /** Those that show the same fault, the simplest first. */
    const retest = async (
      some: Trial[],
    ): Promise<{ trial: Trial; outcome: CaseOutcome; draws: Draw[]; fault: Fault }[]> => {
      const outcomes = await this.runner.run(some, true);
      const again = some.flatMap((trial, index) => {
        const outcome = outcomes[index] as CaseOutcome;
        const found = outcome.ending === 'unrun' ? undefined : this.judge.faultOf(trial, outcome);
        canGoOn &&= outcome.ending !== 'hung';
        return found?.identity === fault.identity ? [{ trial, outcome, draws: drawsIn(outcome), fault: found }] : [];
      });
      return again.sort((a, b) => a.trial.steps.length - b.trial.steps.length || compareDraws(a.draws, b.draws));
    };
    let canGoOn = true as boolean;
    let [best] = await retest(trials);
    if (!best) return { fault, trial: trials[0], values: ['It did not happen again on the same value.'] };
    const trial = { ...best.trial, predicted: undefined };
    const candidates = (givens: bigint[][]): Trial[] => givens.map((given) => ({ ...trial, given, seed: 0 }));
    const shrinks = canGoOn && !fault.identity.startsWith('mistranslated');
    const draws = shrinks
      ? await shrink(
          best.draws,
          async (givens) => (canGoOn ? (await retest(candidates(givens))).map((each) => each.draws) : undefined),
          this.strides,
        )
      : best.draws;
    if (draws !== best.draws) [best = best] = await retest([{ ...trial, ...replayOf(draws) }]);
    return {
      fault: best.fault,
      trial: { ...trial, ...replayOf(best.draws) },
      values: this.valuesShown(best.trial, best.outcome, best.fault),
    };
  }

  private valuesShown({ mode, steps }: Trial, outcome: CaseOutcome, fault: Fault): string[] {
    const images = shownIn(outcome);
    const size = mode === 'screen' ? images.length : this.report.model.inputs.length;
    const at = (place: number): string => images.slice(place * size, (place + 1) * size).join(', ');
    const place = fault.steps ?? steps.length;
    const isOfStep = place > 0 && (fault.kind === 'wrong morphism' || !at(place));
    return (isOfStep ? [`from ${at(place - 1)}`, at(place) && `to ${at(place)}`] : [at(place)]).filter(Boolean);
  }
}

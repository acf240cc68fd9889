import type { Harness } from '../../../harness/harness.js';
import { encodeChoices, runRetrying, type Choices } from '../../../harness/inputs/choices.js';
import type { CaseOutcome } from '../../../harness/outcome.js';
import type { Description } from '../logic/formula.js';
import type { Model, Morphism } from '../model/model.js';
import { MODES } from './main.js';

const BATCH_CHARACTERS = 2 ** 22;

/** One case: make the inputs, take them through some morphisms, and perhaps run the test on them. */
export interface Trial extends Choices {
  /** `screen` makes and describes the scalars alone. */
  mode: 'screen' | 'make' | 'run';
  /** Where the inputs must end up. Absent if any partition will do. */
  wanted?: Description;
  steps: readonly Morphism[];
  /** What the solver takes the given scalars for, with `?` for a property that it cannot read. */
  predicted?: Description;
}

export class TrialRunner {
  private latest?: { wanted: Description | undefined; digits: string };

  constructor(
    private readonly harness: Harness,
    private readonly model: Model,
  ) {}

  async constants(): Promise<CaseOutcome> {
    const [outcome] = await this.harness.run([[MODES.constants]]);
    return outcome as CaseOutcome;
  }

  run(trials: readonly Trial[], verbose = false): Promise<CaseOutcome[]> {
    return runRetrying(trials, async (some) => {
      const batches: string[][] = [];
      let room = 0;
      for (const trial of some) {
        if (room <= 0) {
          batches.push([]);
          room = BATCH_CHARACTERS;
        }
        const request = this.requestOf(trial, verbose);
        batches.at(-1)?.push(request);
        room -= request.length;
      }
      const outcomes = [];
      for (const batch of batches) outcomes.push(await this.harness.run(batch));
      return outcomes.flat();
    });
  }

  private requestOf(trial: Trial, verbose: boolean): string {
    const { mode, wanted, steps } = trial;
    if (!this.latest || this.latest.wanted !== wanted) {
      this.latest = { wanted, digits: this.model.properties.map((_, index) => `${wanted?.[index] ?? 0} `).join('') };
    }
    let [count, actions] = [0, ''];
    for (const { stages } of steps) {
      count += stages.length;
      actions = stages.reduce((text, { action }, stage) => `${text} ${stage > 0 ? '-' : ''}${action + 1}`, actions);
    }
    return `${MODES[mode]} ${this.latest.digits}${count}${actions} ${encodeChoices(trial, verbose)}`;
  }
}

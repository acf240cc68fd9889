import { TestError } from '../../errors.js';
import { remember } from '../../files/memo.js';
import { drawsIn, isRetry, marked, newSeed, sampleScalars, withSeeds } from '../../harness/inputs/choices.js';
import { everyChoice } from '../../harness/inputs/exhaust.js';
import { isScalar } from '../../harness/inputs/input.js';
import { Random } from '../../harness/inputs/random.js';
import { Hung, type Examiner } from './examiner.js';
import type { Description } from './logic/formula.js';
import { descriptionName } from './logic/partitions.js';
import type { PartitionGraph } from './model/graph.js';
import type { Model, Morphism } from './model/model.js';
import { PROPERTY_MARKS } from './program/main.js';
import type { Trial } from './program/trials.js';
import type { PropertySettings } from './settings.js';
import type { ScalarSource } from './solved/scalar-source.js';

export const MAX_EXHAUSTIVE = 100_000;
/** Values made with no partition in mind, to start walks from and to hold against the logic. */
const FREE_VALUES = 1000;
/** So many values are made from their types before a partition counts as having none. */
const MIN_SIFTED = 20_000;

type Given = readonly bigint[];

export interface Supplied {
  trials: Trial[];
  /** No other trial can be made. With no trials, the partition is known to be empty. */
  isComplete: boolean;
}

/** Makes the trials of each generated test: from the solver, from generators, or by walks from base values. */
export class Supply {
  private readonly bases: { given: Given; description: Description }[] = [];

  constructor(
    private readonly model: Model,
    private readonly settings: Pick<PropertySettings, 'samples' | 'seed' | 'exhaustive'>,
    private readonly examiner: Examiner,
    private readonly source: ScalarSource | undefined,
    private readonly graph: PartitionGraph | undefined,
  ) {}

  /** Looks for values outside the logic, and makes the base values. Says whether tests can be made. */
  async prepare(): Promise<boolean> {
    const { source, examiner, settings } = this;
    const random = new Random(settings.seed, 'free');
    const free = source ? sampleScalars(source.scalars.ranges, FREE_VALUES, random) : [[]];
    if (source) {
      const suspects = [...(await source.strays(this.model.logic)), ...free];
      // A predicate that the solver misreads would hide values from their partition.
      const predicted = (given: Given): Description => source.describe(given, this.model.properties.length);
      await examiner.observe(
        suspects.map((given) => ({ mode: 'screen', steps: [], given, seed: 0, predicted: predicted(given) })),
      );
    }
    const { derived, inputs } = this.model;
    if (!this.graph && inputs.every((input) => isScalar(input) || derived?.inputs.includes(input)) && derived)
      await examiner.observe(
        withSeeds(free, FREE_VALUES, random).map((each) => ({ mode: 'make', steps: [], ...each })),
      );
    if (!this.graph) return true;
    const base = { mode: 'make', steps: [] } as const;
    const trials = settings.exhaustive
      ? await this.every(base, [[]])
      : withSeeds(free, FREE_VALUES, random).map((choices) => ({ ...base, ...choices }));
    for (const outcome of await examiner.observe(trials, true)) {
      const [description] = outcome ? marked(outcome, PROPERTY_MARKS.description) : [];
      if (outcome && description !== undefined)
        this.bases.push({ given: drawsIn(outcome).map(({ value }) => value), description });
    }
    if (trials.length === 0) throw new TestError(`${this.model.locate(['input'])}: the generator makes no value.`);
    return this.bases.length > 0;
  }

  async inPartition(wanted: Description): Promise<Supplied> {
    const { model, settings } = this;
    const random = new Random(settings.seed, wanted);
    const mode = model.run ? 'run' : 'make';
    const { points, complete } = (await this.source?.valuesIn(wanted, random)) ?? { points: [[]], complete: true };
    if (points.length === 0 && (complete || !this.graph)) return { trials: [], isComplete: complete };
    if (this.graph) return this.walks({ mode, wanted, steps: [] }, wanted, random);
    if (settings.exhaustive && !complete) this.tooMany(wanted);
    const shape = { mode, wanted, steps: [] } as const;
    if (model.inputs.every(isScalar))
      return {
        trials: points.map((given) => ({ mode, wanted, steps: shape.steps, given, seed: 0 })),
        isComplete: complete,
      };
    if (settings.exhaustive) return this.completed(await this.within(await this.every(shape, points)));
    if (model.derived) return { trials: await this.sifted(shape, points, random), isComplete: false };
    return {
      trials: withSeeds(points, settings.samples, random).map((choices) => ({ ...shape, ...choices })),
      isComplete: false,
    };
  }

  onEdge(from: Description, morphism: Morphism, wanted: Description): Promise<Supplied> {
    return this.walks(
      { mode: 'make', wanted, steps: [morphism] },
      from,
      new Random(this.settings.seed, from, morphism.name),
    );
  }

  /** Trials that walk from base values to `via`, and then take the steps of `shape`. */
  private async walks(shape: Omit<Trial, 'given' | 'seed'>, via: Description, random: Random): Promise<Supplied> {
    const { mode, wanted } = shape;
    const stepsFrom = (start: Description): Morphism[] => [
      ...(this.graph?.walk(start, via, random) ?? []),
      ...shape.steps,
    ];
    if (!this.settings.exhaustive) {
      const trials = Array.from({ length: this.settings.samples }, () => {
        const { given, description } = random.pick(this.bases);
        return { mode, wanted, steps: stepsFrom(description), given, seed: newSeed(random) };
      });
      return { trials, isComplete: false };
    }
    const starts = new Map<Description, Given[]>();
    for (const { given, description } of this.bases) remember(starts, description, () => []).push(given);
    let trials: Trial[] = [];
    for (const [start, givens] of starts) {
      trials = trials.concat(await this.every({ mode, wanted, steps: stepsFrom(start) }, givens));
      if (trials.length > MAX_EXHAUSTIVE) this.tooMany(wanted);
    }
    return this.completed(trials);
  }

  /** A value that is made from its type alone may lie in any partition, so many are made and those that fit are kept. */
  private async sifted(
    shape: Omit<Trial, 'given' | 'seed'>,
    points: readonly Given[],
    random: Random,
  ): Promise<Trial[]> {
    const { samples } = this.settings;
    let kept: Trial[] = [];
    for (let made = 0; kept.length < samples && made < Math.max(MIN_SIFTED, 20 * samples); made += FREE_VALUES)
      kept = kept.concat(
        await this.within(withSeeds(points, FREE_VALUES, random).map((each) => ({ ...shape, ...each }))),
      );
    return kept.slice(0, samples);
  }

  /** Without the trials whose derived values lie in another partition. One that stops is kept, to be judged. */
  private async within(trials: Trial[]): Promise<Trial[]> {
    if (!this.model.derived) return trials;
    const screened = trials.map((trial): Trial => ({ ...trial, mode: 'make' }));
    const outcomes = await this.examiner.runner.run(screened, false);
    return trials.flatMap((trial, index) => {
      const outcome = outcomes[index];
      const [description = trial.wanted] = outcome ? marked(outcome, PROPERTY_MARKS.description) : [];
      return description === trial.wanted ? [{ ...trial, seed: screened[index]?.seed ?? trial.seed }] : [];
    });
  }

  /** A generator that makes nothing does not show that there is nothing. */
  private completed(trials: Trial[]): Supplied {
    return { trials, isComplete: trials.length > 0 };
  }

  /** Every trial of this shape, but for those whose generator asks to retry. */
  private async every(shape: Omit<Trial, 'given' | 'seed'>, starts: readonly Given[]): Promise<Trial[]> {
    const dropped = new Set<string>();
    const givens = await everyChoice(
      starts,
      async (level) => {
        const trials = level.map((given): Trial => ({ ...shape, mode: 'make', given, seed: 0 }));
        const outcomes = await this.examiner.runner.run(trials, true);
        const hung = trials.filter((_, index) => outcomes[index]?.ending === 'hung');
        if (hung.length > 0) {
          await this.examiner.observe(hung);
          throw new Hung();
        }
        return outcomes.map((outcome) => {
          const draws = drawsIn(outcome);
          if (isRetry(outcome)) dropped.add(draws.map(({ value }) => value).join());
          return draws;
        });
      },
      MAX_EXHAUSTIVE,
    );
    return (givens ?? this.tooMany(shape.wanted))
      .filter((given) => !dropped.has(given.join()))
      .map((given) => ({ ...shape, given, seed: 0 }));
  }

  private tooMany(partition: Description | undefined): never {
    const what =
      partition === undefined
        ? 'the base values'
        : `the values of ${descriptionName(partition, this.model.properties)}`;
    throw new TestError(
      `${this.model.locate(['exhaustive'])}: ${what} cannot be listed within the limit of ${MAX_EXHAUSTIVE}. ` +
        'Narrow the types or the generators, or take out this key.',
    );
  }
}

import { isRetry, marked, MAX_RETRIES } from '../../harness/inputs/choices.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import type { KeyPath } from '../../suite/validate.js';
import { holds, formulaTruth, type Description } from './logic/formula.js';
import { descriptionName } from './logic/partitions.js';
import type { PartitionGraph } from './model/graph.js';
import type { Model, Property } from './model/model.js';
import { PROPERTY_MARKS } from './program/main.js';
import type { Trial } from './program/trials.js';
import { isOfScalars } from './program/pieces.js';

export interface Fault {
  /** Who is to blame. Only `code` is the code under test. */
  kind: 'code' | 'wrong logic' | 'wrong generator' | 'wrong morphism' | 'wrong property' | 'no value';
  key: KeyPath;
  /** The same for two faults that are one mistake. Shrinking keeps it. */
  identity: string;
  problem: string;
  /** How many of the trial's steps had been begun. */
  steps?: number;
}

const CONTRACT_BROKEN = /failed (\S+ )?(postcondition|invariant|contract case)/;

function mistranslated({ name, predicate }: Property): Fault {
  const problem =
    'the solver and the compiled predicate disagree on this value. If it uses a redefined operator, put it in a function';
  return { kind: 'wrong property', key: predicate.key, identity: `mistranslated ${name}`, problem };
}

/** Says what went wrong in a trial, and whose fault it is. */
export class Judge {
  constructor(
    private readonly model: Model,
    private readonly graph: PartitionGraph | undefined,
    /** The base names of the libraries' sources. */
    private readonly libraryFiles: ReadonlySet<string>,
  ) {}

  faultOf(trial: Trial, outcome: CaseOutcome): Fault | undefined {
    const { wanted, steps, mode } = trial;
    const seen = marked(outcome, PROPERTY_MARKS.description);
    let expected = steps.length === 0 ? wanted : undefined;
    for (let place = 0; place <= steps.length; place++) {
      const description = seen[place];
      if (description === undefined) return { ...this.stopped(trial, outcome, place), steps: place };
      const fault =
        description === expected
          ? undefined
          : (this.stray(description) ??
            this.misread(description, trial.predicted) ??
            this.misplaced(trial, seen, place, expected));
      if (fault) return { ...fault, steps: place };
      const step = steps[place];
      // An expected description is the graph's own string, which is quicker to look up.
      expected = step && this.graph?.edgeFrom(expected ?? description, step)?.to;
      if (step ? expected === undefined : wanted !== undefined && description !== wanted) {
        const problem = 'the same choices gave two different values. Make every random choice with package Arbitrary';
        return { kind: 'wrong generator', key: ['input'], identity: 'unrepeatable', problem };
      }
    }
    if (mode === 'run') return this.verdict(wanted ?? '', outcome);
    return outcome.ending === 'returned' ? undefined : this.stopped(trial, outcome, steps.length);
  }

  private name(description: Description | undefined): string {
    return descriptionName(description ?? '', this.model.properties);
  }

  private stray(description: Description): Fault | undefined {
    if (this.graph?.has(description)) return undefined;
    const truth = (index: number): boolean | undefined =>
      description[index] === '?' ? undefined : description[index] === '1';
    const rule = this.model.rules.find(({ formula }) => formulaTruth(formula, truth) === false);
    if (!rule) return undefined;
    const problem = `a value lies in no partition: it is ${this.name(description)}, which breaks ${rule.text}`;
    return { kind: 'wrong logic', key: rule.key, identity: `stray ${rule.text}`, problem };
  }

  private misread(description: Description, predicted?: Description): Fault | undefined {
    if (predicted === undefined) return undefined;
    const property = this.model.properties.find(
      (_, index) => predicted[index] !== '?' && predicted[index] !== description[index],
    );
    return property && mistranslated(property);
  }

  private misplaced({ steps }: Trial, seen: Description[], place: number, expected?: Description): Fault | undefined {
    if (expected === undefined) return undefined;
    const [morphism, description] = [steps[place - 1], seen[place]];
    if (morphism) {
      const problem = `${morphism.name} took ${this.name(seen[place - 1])} to ${this.name(description)}, and its contract says ${this.name(expected)}`;
      return { kind: 'wrong morphism', key: morphism.key, identity: `contract ${morphism.name}`, problem };
    }
    const differing = this.model.properties.filter((_, index) => description?.[index] !== expected[index]);
    const solved =
      this.model.inputs.some(({ generator }) => !generator) && differing.find((each) => isOfScalars(each, this.model));
    if (solved) return mistranslated(solved);
    const problem = `asked for ${this.name(expected)}, it made ${this.name(description)}`;
    return { kind: 'wrong generator', key: this.generatorKey(), identity: `generator ${expected}`, problem };
  }

  private generatorKey(): KeyPath {
    const [only, ...others] = this.model.inputs.flatMap(({ generator }) => generator ?? []);
    return only && others.length === 0 ? only.key : ['input'];
  }

  /** The case ended before the inputs had been made and described. */
  private stopped({ steps }: Trial, outcome: CaseOutcome, place: number): Fault {
    const [raising] = marked(outcome, PROPERTY_MARKS.raisingProperty);
    const property = raising === undefined ? undefined : this.model.properties[Number(raising)];
    const morphism = steps[place - 1];
    const [kind, key, who] = property
      ? (['wrong property', property.predicate.key, property.name] as const)
      : morphism
        ? (['wrong morphism', morphism.key, morphism.name] as const)
        : (['wrong generator', this.generatorKey(), 'the generator'] as const);
    const { message } = outcome;
    const problem = isRetry(outcome)
      ? `${who} still asked to retry after ${MAX_RETRIES} tries`
      : `${who} did not return: ${message}`;
    const file = /([\w.-]+\.ad[sb]):\d/.exec(message)?.[1] ?? '';
    const isCode = CONTRACT_BROKEN.test(message) || (this.libraryFiles.has(file) && !message.includes('precondition'));
    return { kind: isCode ? 'code' : kind, key, identity: problem, problem };
  }

  private verdict(partition: Description, outcome: CaseOutcome): Fault | undefined {
    const { ending, message } = outcome;
    const accepted = ending === 'returned' && marked(outcome, PROPERTY_MARKS.accepted)[0] === '1';
    const isAnswer = ending === 'returned' || ending === 'own-precondition';
    if (isAnswer && accepted === holds(this.model.expect, partition)) return undefined;
    const [what, detail] = !isAnswer
      ? ['failed', `: ${message}`]
      : accepted
        ? ['accepted a value that it must reject', '']
        : ['rejected a value that it must accept', ending === 'returned' ? ': it is False' : `: ${message}`];
    const problem = `in the partition ${this.name(partition)}, run ${what}${detail}`;
    // A message may quote the value, which shrinking changes.
    return {
      kind: 'code',
      key: ['run'],
      identity: `${partition} ${what} ${ending} ${message.split(':', 1).join()}`,
      problem,
    };
  }
}

import { drawsIn, encodeChoices, newSeed, type Choices, type Draw } from '../../harness/inputs/choices.js';
import type { Random } from '../../harness/inputs/random.js';
import { planWalk } from '../../harness/inputs/walks.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import { changes, isFresh, pooledInputsOf, SLOTS, type WalkOperation } from './operation.js';
import { ARGUMENT_MARK, keepsResult, STEP_MARKS, WORK_MARK } from './program.js';
import type { TestedPackage } from './subject.js';

export interface WalkStep extends Choices {
  operation: WalkOperation;
  /** A variable for each pooled parameter, and then one for a result that is kept. */
  slots: number[];
}

/** The calls of one case. A `reach` keeps its random numbers small. */
export interface Walk {
  steps: WalkStep[];
  reach: number;
  /** Of its arrays, unless it is the test's own limit. */
  longest?: number;
}

/** What a verbose step made. */
export interface StepRecord {
  /** Absent for the step that failed. */
  mark?: string;
  draws: Draw[];
  /** Each argument that was made, and then the discriminants of each new variable. */
  made: { image: string; draws: Draw[] }[];
}

const REACHES = [0, 0, 0, 0, 3, 5, 9, 40];

export function requestForWalk(
  numbers: ReadonlyMap<WalkOperation, number>,
  { steps, reach, longest }: Required<Walk>,
  verbose: boolean,
): string {
  let request = `${longest} ${reach}`;
  for (const step of steps) {
    request += ` ${numbers.get(step.operation) ?? 0} `;
    for (const slot of step.slots) request += `${slot} `;
    request += encodeChoices(step, verbose);
  }
  return request;
}

export function recordsIn(outcome: CaseOutcome): StepRecord[] {
  const records: StepRecord[] = [{ draws: [], made: [] }];
  let pending: Draw[] = [];
  for (const value of outcome.values) {
    const record = records.at(-1) as StepRecord;
    const draws = drawsIn({ ...outcome, values: [value] });
    record.draws.push(...draws);
    pending.push(...draws);
    if (draws.length > 0 || value.startsWith(WORK_MARK)) continue;
    if (value.startsWith(ARGUMENT_MARK)) record.made.push({ image: value.slice(1), draws: pending });
    else {
      record.mark = value;
      records.push({ draws: [], made: [] });
    }
    pending = [];
  }
  return records;
}

/** Whether the step may have changed anything. */
export const tookEffect = ({ mark }: StepRecord): boolean =>
  mark !== STEP_MARKS.rejected && mark !== STEP_MARKS.skipped;

/** Plans the cases that test one operation. */
export class Walker {
  /** What can change the values and the state that the operation sees. */
  private readonly movers: WalkOperation[];

  constructor(
    private readonly subject: TestedPackage,
    private readonly focus: WalkOperation,
    private readonly options: { keepsState: boolean; random: Random },
  ) {
    const usesState = ({ ignoresState, isHelper, isConstant, callee }: WalkOperation): boolean =>
      options.keepsState &&
      !ignoresState &&
      !isConstant &&
      callee !== undefined &&
      (!isHelper || callee.startsWith(`${subject.home.name}.`));
    const roots = new Set(pooledInputsOf(focus).map(({ root }) => root));
    const movers = new Set(usesState(focus) ? subject.operations.filter(usesState) : []);
    for (const root of roots) {
      for (const operation of subject.operations.filter((each) => changes(each, root))) {
        movers.add(operation);
        for (const input of pooledInputsOf(operation)) roots.add(input.root);
      }
    }
    this.movers = [...movers];
  }

  /** A walk of about `most` steps or fewer, without the operations in `avoided`, but for the one under test. */
  plan(most: number, avoided: (operation: WalkOperation) => boolean): Walk {
    const { random } = this.options;
    const { focus } = this;
    const reach = random.pick(REACHES);
    const steps: WalkStep[] = [];
    const filled = new Set<string>();
    const add = (operation: WalkOperation, slots: number[]): void => {
      const pooled = operation.parameters.filter(({ isPooled }) => isPooled);
      for (const [index, operand] of pooled.entries()) {
        const [{ root }, slot = 0] = [operand.type, slots[index]];
        const isEmpty = !filled.has(`${root} ${slot}`);
        filled.add(`${root} ${slot}`);
        if (!isEmpty || isFresh(operand)) continue;
        const starters = this.subject.starters.get(root) ?? [];
        const sound = starters.filter((each) => !avoided(each));
        const starter = random.pick(sound.length > 0 ? sound : starters);
        add(starter, this.slotsFor(starter, slot));
      }
      steps.push({ operation, slots, given: [], seed: newSeed(random) });
    };
    const movers = this.movers.filter((each) => each === focus || !avoided(each));
    const length = movers.length > 0 ? Math.min(most - 1, random.pick([0, 4, 8, 8, 16, 16, 40, most])) : 0;
    const looks = random.below(2) === 0;
    // Most calls go to one variable, which can then fill up.
    const someSlot = (): number => (random.below(3) > 0 ? 0 : random.below(SLOTS));
    for (const burst of planWalk(movers, length, random)) {
      const slots = this.slotsFor(burst.operation, someSlot());
      for (let turn = 1; turn <= burst.length; turn++) {
        add(burst.operation, slots);
        if (looks || (turn === burst.length && !movers.includes(focus))) add(focus, this.slotsFor(focus, someSlot()));
      }
    }
    for (let turn = length > 0 ? 4 : 1; turn > 0; turn--) add(focus, this.slotsFor(focus, someSlot()));
    return { steps, reach };
  }

  /** The first parameter of each type, and the result, get `slot`. */
  private slotsFor(operation: WalkOperation, slot: number): number[] {
    const pooled = operation.parameters.filter(({ isPooled }) => isPooled);
    const mayShare = pooled.every(({ mode }) => mode === 'in');
    const turn = mayShare ? this.options.random.below(SLOTS) : 1 + this.options.random.below(SLOTS - 1);
    const slots = pooled.map((operand, index) => {
      const earlier = pooled.slice(0, index).filter(({ type }) => type.root === operand.type.root).length;
      return isFresh(operand) ? slot : (slot + earlier * turn) % SLOTS;
    });
    return keepsResult(this.subject, operation) ? [...slots, slot] : slots;
  }
}

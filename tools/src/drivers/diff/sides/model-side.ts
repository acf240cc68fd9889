import { remember } from '../../../files/memo.js';
import type { Operation } from '../operations/operation.js';
import type { WhyModel } from './model.js';
import { OUTSIDE, type Call, type CallOutcome, type Side } from './values.js';

/** For each operation, the calls whose `requires` Why3 checks although the subject took them. */
const CHECKED_CALLS = 12;
/** The calls that may end a process of Why3: for each check that stopped the subject, and for each operation against it. */
const STOPPING_CALLS = 6;
const CALLS_IN_A_PROCESS = 5000;

const keyOf = ({ operation, args }: Call): string => `${operation.name} ${(args as bigint[]).join(' ')}`;

/** A message of the user's own may differ for every input, so only GNAT's are read. */
const checkOf = ({ stop, message = '' }: Extract<CallOutcome, { stop: unknown }>): string =>
  `${stop} ${/\.ad[sb]:\d+[a-z ]*/.exec(message)?.[0] ?? ''}`;

class Ration {
  private readonly spent = new Map<Operation, number>();

  constructor(private readonly size: number) {}

  has({ operation }: Call): boolean {
    return (this.spent.get(operation) ?? 0) < this.size;
  }

  take(call: Call): boolean {
    const has = this.has(call);
    this.spent.set(call.operation, (this.spent.get(call.operation) ?? 0) + 1);
    return has;
  }
}

/**
 * A model as a reference. Checking contracts is slow, and a call that stops ends Why3's process, so both are rationed,
 * with the subject's outcome as a guide. The calls left over are `not run`.
 */
export class ModelSide implements Side {
  private readonly known = new Map<string, CallOutcome>();
  private readonly checks = new Ration(CHECKED_CALLS);
  private readonly expectedStops = new Map<string, Ration>();
  private readonly surprises = new Ration(STOPPING_CALLS);

  constructor(
    private readonly model: WhyModel,
    private readonly subject: Side,
  ) {}

  async call(calls: readonly Call[]): Promise<CallOutcome[]> {
    const distinct = new Map(calls.map((call) => [keyOf(call), call]));
    const fresh = [...distinct].flatMap(([key, call]) => (this.known.has(key) ? [] : call));
    const guides = await this.subject.call(fresh);
    const [plain, checked, stopping]: [Call[], Call[], Call[]] = [[], [], []];
    for (const [index, call] of fresh.entries()) {
      const guide = guides[index] as CallOutcome;
      const { hasPrecondition } = this.model.functionOf(call.operation);
      // The model's integers are unbounded, so the Ada subtypes say what it may be given.
      if (guide === OUTSIDE) this.known.set(keyOf(call), guide);
      else if (!('stop' in guide)) (hasPrecondition && this.checks.take(call) ? checked : plain).push(call);
      else if (!hasPrecondition && guide.stop === 'rejected') plain.push(call);
      else if (remember(this.expectedStops, checkOf(guide), () => new Ration(STOPPING_CALLS)).take(call))
        stopping.push(call);
    }
    await this.execute(stopping, true);
    await this.execute(checked, true, this.surprises);
    await this.execute(plain, false, this.surprises);
    return calls.map((call) => this.known.get(keyOf(call)) ?? { stop: 'not run' });
  }

  private async execute(calls: Call[], checksContracts: boolean, stops?: Ration): Promise<void> {
    let waiting = calls;
    while ((waiting = waiting.filter((call) => stops?.has(call) ?? true)).length > 0) {
      const outcomes = await this.model.execute(waiting.slice(0, CALLS_IN_A_PROCESS), checksContracts);
      for (const [index, outcome] of outcomes.entries()) {
        const call = waiting[index] as Call;
        this.known.set(keyOf(call), outcome);
        if ('stop' in outcome) stops?.take(call);
      }
      waiting = waiting.slice(outcomes.length);
    }
  }
}

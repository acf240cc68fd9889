import { Random } from '../../../harness/inputs/random.js';
import { planWalk } from '../../../harness/inputs/walks.js';
import { hasOutput, isComparable, type Domain, type Operation } from '../operations/operation.js';
import { callableOf } from '../programs/probes.js';
import type { Program } from '../programs/program.js';
import type { Call, Value } from '../sides/values.js';
import type { Runner } from './runner.js';
import { trialOf } from './shrink-run.js';

const WALKS = 16;
const STEPS = 64;

/** Where a walk has got to: the latest value of each sort that only operations make, and the calls that changed state. */
interface Walk {
  order: Operation[];
  values: Map<string, Value>;
  after: Call[];
}

/**
 * Takes long walks over private values and package state, in which a rejected call is passed over. Gives each
 * operation's first call on which the sides differ, as a program.
 */
export async function walkBothSides(runner: Runner, operations: Operation[], seed: number): Promise<Program[]> {
  const { keepsState = false } = runner.sides.subject;
  const { callable } = callableOf(operations);
  const isKept = ({ hasInputs }: Domain): boolean => !hasInputs;
  const takesKept = ({ parameters }: Operation): boolean => parameters.some(({ domain }) => isKept(domain));
  const movers = callable.filter((each) => (isKept(each.result) ? takesKept(each) : keepsState && !takesKept(each)));
  const starters = callable.filter((each) => isKept(each.result) && !takesKept(each));
  const observers = callable.filter((each) => isComparable(each) && hasOutput(each) && (keepsState || takesKept(each)));
  if (movers.length === 0 || observers.length === 0) return [];

  const ofValues = movers.filter(takesKept);
  const random = new Random(seed, 'walks');
  const walks = Array.from({ length: WALKS }, (_, index): Walk => {
    const bursts = planWalk(index % 2 === 0 && ofValues.length > 0 ? ofValues : movers, STEPS, random).flatMap(
      ({ operation, length }) => Array<Operation>(length).fill(operation),
    );
    const first = starters.toSorted(() => random.below(3) - 1);
    return { order: [...first, ...bursts], values: new Map(), after: [] };
  });
  const callIn = async ({ values, after }: Walk, operation: Operation): Promise<Call[]> => {
    const args: (Value | undefined)[] = [];
    for (const { domain } of operation.parameters)
      args.push(isKept(domain) ? values.get(domain.sort) : await runner.someValue(domain, random));
    return args.every((value) => value !== undefined) ? [{ operation, args, after: [...after] }] : [];
  };
  const differing = new Map<Operation, Call>();
  for (let step = 0; step < starters.length + STEPS; step++) {
    const made: { call: Call; moves?: Walk }[] = [];
    for (const walk of walks) {
      for (const call of await callIn(walk, random.pick(observers))) made.push({ call });
      for (const call of await callIn(walk, walk.order[step] as Operation)) made.push({ call, moves: walk });
    }
    for (const [index, { verdict, subject }] of (await runner.compare(made.map(({ call }) => call))).entries()) {
      const { call, moves } = made[index] as (typeof made)[number];
      if (verdict === 'differs') {
        if (!differing.has(call.operation)) differing.set(call.operation, call);
        continue;
      }
      if (!moves || !('value' in subject)) continue;
      const { operation, args } = call;
      if (isKept(operation.result)) moves.values.set(operation.result.sort, { operation, args });
      else moves.after.push({ operation, args });
    }
  }
  const programs: Program[] = [];
  for (const call of differing.values()) {
    const { program, inputs } = trialOf(await withFewerBefore(runner, call));
    programs.push({ ...program, witness: inputs });
  }
  return programs;
}

/** Leaves out earlier calls that the difference does not need. That costs far more once they are a program. */
async function withFewerBefore(runner: Runner, call: Call): Promise<Call> {
  let { after = [] } = call;
  for (let size = after.length; size > 0; size = Math.floor(size / 2)) {
    for (let start = 0; start < after.length;) {
      const fewer = after.toSpliced(start, size);
      const [compared] = await runner.compare([{ ...call, after: fewer }]);
      if (compared?.verdict === 'differs') after = fewer;
      else start += size;
    }
  }
  return { ...call, after };
}

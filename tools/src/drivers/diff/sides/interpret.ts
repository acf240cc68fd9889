import type { Expression, Program } from '../programs/program.js';
import type { Call, CallOutcome, Side, Value } from './values.js';

/** A program with a value for each of its inputs. */
export interface ProgramTrial {
  program: Program;
  inputs: Value[];
}

type Names = ReadonlyMap<string, Value>;
type Running = Generator<Call, CallOutcome, CallOutcome>;

function* interpret(node: Expression, inputs: Names, locals: Names): Running {
  if (node.kind === 'constant') return { value: node.value };
  if (node.kind === 'input' || node.kind === 'local')
    return { value: (node.kind === 'input' ? inputs : locals).get(node.name) as Value };
  if (node.kind === 'call') {
    const args: Value[] = [];
    for (const argument of node.args) {
      const outcome = yield* interpret(argument, inputs, locals);
      if ('stop' in outcome) return outcome;
      args.push(outcome.value);
    }
    return yield { operation: node.operation, args };
  }
  const first = yield* interpret(node.kind === 'let' ? node.value : node.condition, inputs, locals);
  if ('stop' in first) return first;
  if (node.kind === 'let') return yield* interpret(node.body, inputs, new Map([...locals, [node.name, first.value]]));
  return yield* interpret(first.value === 0n ? node.else : node.then, inputs, locals);
}

/** Runs the trials side by side, so that the side gets their calls in batches. `watch` sees each call. */
export async function runOn(
  side: Side,
  trials: readonly ProgramTrial[],
  watch?: (call: Call, outcome: CallOutcome) => void,
): Promise<CallOutcome[]> {
  const outcomes: CallOutcome[] = [];
  let waiting: { index: number; running: Running; call: Call }[] = [];
  const advance = (index: number, running: Running, step: IteratorResult<Call, CallOutcome>, after?: Call[]): void => {
    if (step.done) outcomes[index] = step.value;
    else waiting.push({ index, running, call: after ? { ...step.value, after } : step.value });
  };
  const none: Names = new Map();
  for (const [index, { program, inputs }] of trials.entries()) {
    const named = new Map(program.inputs.map(({ name }, position) => [name, inputs[position] as Value]));
    const running = interpret(program.body, named, none);
    advance(index, running, running.next());
  }
  while (waiting.length > 0) {
    const round = waiting;
    waiting = [];
    const answers = await side.call(round.map(({ call }) => call));
    for (const [position, { index, running, call }] of round.entries()) {
      const answer = answers[position] as CallOutcome;
      watch?.(call, answer);
      advance(index, running, running.next(answer), side.keepsState ? [...(call.after ?? []), call] : undefined);
    }
  }
  return outcomes;
}

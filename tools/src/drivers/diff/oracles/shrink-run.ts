import type { Draw } from '../../../harness/inputs/choices.js';
import { shrink } from '../../../harness/inputs/shrink.js';
import { call, inputNamer, programOf, sequence, type Expression } from '../programs/program.js';
import { runOn, type ProgramTrial } from '../sides/interpret.js';
import { isCall, type Call, type Value } from '../sides/values.js';
import type { ProgramRun, Runner } from './runner.js';

/** A call and those before it as a program, in which each argument that is not itself a call is an input. */
export function trialOf(whole: Call): ProgramTrial {
  const values = new Map<string, Value>();
  const fresh = inputNamer();
  const build = ({ operation, args }: Call): Expression =>
    call(
      operation,
      operation.parameters.map(({ name: stem, domain }, index): Expression => {
        const value = args[index] as Value;
        if (isCall(value)) return build(value);
        const name = fresh(stem);
        values.set(name, value);
        return { kind: 'input', name, domain };
      }),
    );
  const program = programOf(sequence(whole.after?.map(build) ?? [], build(whole), fresh), 'generated');
  return { program, inputs: program.inputs.map(({ name }) => values.get(name) as Value) };
}

/** The call with one nested call left out, in favour of one of its own arguments. */
function* flattened(whole: Call): Generator<Call> {
  for (const [index, argument] of whole.args.entries()) {
    if (!isCall(argument)) continue;
    const { operation, args } = argument;
    const kept = args.filter((_, position) => operation.parameters[position]?.domain.sort === operation.result.sort);
    for (const value of [...kept, ...flattened(argument)]) yield { ...whole, args: whole.args.with(index, value) };
  }
}

function shortened(whole: Call): Call[] {
  const { after = [] } = whole;
  return [...after.map((_, index) => ({ ...whole, after: after.toSpliced(index, 1) })), ...flattened(whole)];
}

/** The calls that a side gets in a trial, in order. */
export async function callsIn(
  runner: Runner,
  trial: ProgramTrial,
  side: 'subject' | 'reference' = 'subject',
): Promise<Call[]> {
  const calls: Call[] = [];
  await runOn(runner.sides[side], [trial], (made) => calls.push(made));
  return calls;
}

/** The first call of a run that differs, with as few earlier and nested calls as will do. */
export async function isolate(runner: Runner, run: ProgramRun): Promise<ProgramRun> {
  let best = run;
  const calls = await callsIn(runner, run);
  // Each earlier call holds its own nested ones, so a call that differs by itself is far cheaper to shrink.
  const bare = calls.map((each) => ({ ...each, after: [] }));
  const hasEarlier = calls.some(({ after }) => after !== undefined);
  const differsBare = hasEarlier && (await runner.compare(bare)).some(({ verdict }) => verdict === 'differs');
  for (let candidates: Call[] = differsBare ? bare : calls; candidates.length > 0;) {
    const runs = await runner.run(candidates.map(trialOf));
    const index = runs.findIndex(({ verdict }) => verdict === 'differs');
    best = runs[index] ?? best;
    candidates = index < 0 ? [] : shortened(candidates[index] as Call);
  }
  return best;
}

/** The same program, on inputs as near to zero as still differ. */
export async function shrinkInputs(runner: Runner, run: ProgramRun): Promise<ProgramRun> {
  const { program } = run;
  let { inputs } = run;
  const differing = async (candidates: Value[][]): Promise<Value[][]> => {
    const runs = await runner.run(candidates.map((values) => ({ program, inputs: values })));
    return runs.flatMap((each) => (each.verdict === 'differs' ? [each.inputs] : []));
  };

  const scalars = program.inputs.flatMap(({ domain: { range } }, index) => (range ? [{ index, ...range }] : []));
  const drawsOf = (values: Value[]): Draw[] =>
    scalars.map(({ index, low, high }) => ({ value: values[index] as bigint, low, high }));
  const filled = (row: readonly bigint[]): Value[] =>
    inputs.map((value, position) => row[scalars.findIndex(({ index }) => index === position)] ?? value);
  const fits = (row: bigint[]): boolean =>
    row.length === scalars.length &&
    scalars.every(({ low, high }, at) => low <= (row[at] ?? 0n) && (row[at] ?? 0n) <= high);
  const least = await shrink(
    drawsOf(inputs),
    async (rows) => (await differing(rows.filter(fits).map(filled))).map(drawsOf),
    [2n],
  );
  inputs = filled(least.map(({ value }) => value));

  for (const [index, start] of inputs.entries()) {
    if (typeof start === 'bigint' || isCall(start)) continue;
    const { sort } = start;
    const made = new Map([[start.draws, start]]);
    const draws = await shrink(start.draws, async (rows) => {
      const values = await runner.compiled.generate(
        sort,
        rows.map((given) => ({ given, seed: 0 })),
      );
      const found = await differing(values.flatMap((value) => (value ? [inputs.with(index, value)] : [])));
      const kept = found.map((row) => row[index] as typeof start);
      for (const value of kept) made.set(value.draws, value);
      return kept.map((value) => value.draws as Draw[]);
    });
    inputs = inputs.with(index, made.get(draws) ?? start);
  }
  const [last] = await runner.run([{ program, inputs }]);
  return last?.verdict === 'differs' ? last : run;
}

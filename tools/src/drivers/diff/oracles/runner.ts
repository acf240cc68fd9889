import { newSeed, sampleScalars } from '../../../harness/inputs/choices.js';
import { pointsOf, volumeOf } from '../../../harness/inputs/pools.js';
import { clamp, Random } from '../../../harness/inputs/random.js';
import { hasOutput, isComparable, type Domain, type Operation, type SideName } from '../operations/operation.js';
import type { Program } from '../programs/program.js';
import type { Compiled } from '../sides/compiled.js';
import { runOn, type ProgramTrial } from '../sides/interpret.js';
import { isCall, type Call, type Generated, type CallOutcome, type Side, type Value } from '../sides/values.js';

const TRIALS_IN_A_BATCH = 10_000;
/** Samples made at once. Those of two rounds may repeat one another. */
const ROUND = 100_000;
const MAX_GENERATED_VALUES = 5000;
/** One sample in this many may be outside what some call in the program takes. */
const WIDE_SHARE = 8;

export interface Compared extends Record<SideName, CallOutcome> {
  /** `blank` is a run that shows nothing, because a side did not finish it. */
  verdict: 'alike' | 'differs' | 'blank';
}

export type ProgramRun = ProgramTrial & Compared;

const isEmptyArray = (value: Value): boolean =>
  typeof value === 'object' && /^(""|\(\S+ \.\. \S+ => <>\))$/.test(value.image ?? '') && !isCall(value);

/** What running one program on its samples showed. */
export interface Sampled {
  alike: number;
  /** By both sides, which says nothing of what they compute. */
  rejected: number;
  hung: boolean;
  difference?: ProgramRun;
}

/** The `run` oracle: runs programs on both sides. */
export class Runner {
  /** The operations that have returned a value at least once. */
  readonly exercised = new Set<Operation>();
  /** Those whose result has gone into a call, which then gave something that was compared. */
  readonly observed = new Set<Operation>();
  private readonly generated = new Map<string, Generated[]>();

  constructor(
    readonly compiled: Compiled,
    readonly sides: Record<SideName, Side>,
    private readonly samples: number,
    private readonly seed: number,
  ) {}

  async run(trials: readonly ProgramTrial[]): Promise<ProgramRun[]> {
    const subjects = await runOn(this.sides.subject, trials);
    const references = await runOn(this.sides.reference, trials, ({ operation, args }, outcome) => {
      if (!('value' in outcome)) return;
      // A precondition over the elements of an array lets the empty one through, however narrow it is.
      if (!args.some(isEmptyArray)) this.exercised.add(operation);
      if (isComparable(operation) && hasOutput(operation)) this.observe(args);
    });
    const verdicts = await this.judge(subjects, references);
    return trials.map((trial, index) => ({ ...trial, ...(verdicts[index] as Compared) }));
  }

  /** Makes single calls on both sides. */
  async compare(calls: readonly Call[]): Promise<Compared[]> {
    return this.judge(await this.sides.subject.call(calls), await this.sides.reference.call(calls));
  }

  /** Often a small one, so that values repeat within a walk. */
  async someValue({ range, sort }: Domain, random: Random): Promise<Value | undefined> {
    if (!range) return random.pick(await this.poolOf(sort));
    const { low, high } = range;
    return random.below(2) === 0
      ? random.near(clamp(0n, low, high), low, high)
      : clamp(BigInt(random.below(10)), low, high);
  }

  /** Distinct inputs for a program, boundaries first. They depend only on its text and the seed. */
  async inputsFor({ text, inputs, witness }: Program, count = this.samples, round = 0): Promise<Value[][]> {
    if (witness) return [witness];
    const random = new Random(this.seed + round, text);
    const pools: (Generated[] | undefined)[] = [];
    for (const { domain } of inputs) pools.push(domain.range ? undefined : await this.poolOf(domain.sort));
    if (pools.some((pool) => pool?.length === 0)) return [];
    const positions = (index: number): { low: bigint; high: bigint } => ({
      low: 0n,
      high: BigInt(pools[index]?.length ?? 1) - 1n,
    });
    const accepted = inputs.map((input, index) => input.accepted ?? positions(index));
    const wide = inputs.map(({ domain }, index) => domain.range ?? positions(index));
    const isWider = wide.some(({ low, high }, index) => low !== accepted[index]?.low || high !== accepted[index].high);
    const extra = isWider ? Math.floor(count / WIDE_SHARE) : 0;
    const rows = sampleScalars(accepted, count - extra, random).concat(
      extra > 0 ? sampleScalars(wide, extra, random) : [],
    );
    return pools.some(Boolean)
      ? rows.map((row) => row.map((value, index) => pools[index]?.[Number(value)] ?? value))
      : rows;
  }

  /** Runs each program on its samples, until one differs. */
  async sample(programs: readonly Program[]): Promise<Map<Program, Sampled>> {
    const found = new Map(
      programs.map((program): [Program, Sampled] => [program, { alike: 0, rejected: 0, hung: false }]),
    );
    let batch: ProgramTrial[] = [];
    const flush = async (): Promise<void> => {
      for (const run of await this.run(batch)) {
        const sampled = found.get(run.program) as Sampled;
        if (run.verdict === 'alike')
          sampled['stop' in run.subject && run.subject.stop === 'rejected' ? 'rejected' : 'alike']++;
        if (run.verdict === 'differs') sampled.difference ??= run;
        sampled.hung ||= 'stop' in run.subject && run.subject.stop === 'hangs';
      }
      batch = [];
    };
    for (const program of programs) {
      const sampled = found.get(program) as Sampled;
      rounds: for await (const round of this.roundsFor(program)) {
        for (const inputs of round) {
          if (sampled.difference) break rounds;
          if (batch.push({ program, inputs }) >= TRIALS_IN_A_BATCH) await flush();
        }
      }
    }
    await flush();
    return found;
  }

  /** A program's samples, a part at a time so that their number costs no memory. */
  private async *roundsFor(program: Program): AsyncGenerator<Iterable<Value[]>, undefined, undefined> {
    if (program.witness) return yield [program.witness];
    const ranges = program.inputs.flatMap(({ domain }) => domain.range ?? []);
    const volume = ranges.length === program.inputs.length ? volumeOf(ranges) : Infinity;
    if (volume > ROUND && volume <= this.samples) return yield pointsOf(ranges);
    for (let round = 0; round * ROUND < this.samples; round++) {
      const count = Math.min(ROUND, this.samples - round * ROUND);
      const rows = await this.inputsFor(program, count, round);
      yield rows;
      if (rows.length < count) return;
    }
  }

  private async judge(subjects: CallOutcome[], references: CallOutcome[]): Promise<Compared[]> {
    const composite: [Compared, [Value, Value]][] = [];
    const all = subjects.map((subject, index) => {
      const reference = references[index] as CallOutcome;
      const [a, b] = [subject, reference].map((outcome) => ('stop' in outcome ? outcome.stop : outcome.value));
      const isBlank = a === 'not run' || b === 'not run' || (a === b && (a === 'hangs' || a === 'crashes'));
      const compared: Compared = { subject, reference, verdict: isBlank ? 'blank' : a === b ? 'alike' : 'differs' };
      if (typeof a === 'object' && typeof b === 'object') composite.push([compared, [a, b]]);
      return compared;
    });
    const alike = await this.compiled.alike(composite.map(([, values]) => values));
    for (const [index, [compared]] of composite.entries()) compared.verdict = alike[index] ? 'alike' : 'differs';
    return all;
  }

  private observe(values: readonly Value[]): void {
    for (const value of values) {
      if (!isCall(value)) continue;
      this.observed.add(value.operation);
      this.observe(value.args);
    }
  }

  private async poolOf(sort: string): Promise<Generated[]> {
    const known = this.generated.get(sort);
    if (known) return known;
    const random = new Random(this.seed, sort);
    const length = Math.min(this.samples, MAX_GENERATED_VALUES);
    const made = await this.compiled.generate(
      sort,
      Array.from({ length }, () => ({ given: [], seed: newSeed(random) })),
    );
    const pool = made.filter((value) => value !== undefined);
    this.generated.set(sort, pool);
    return pool;
  }
}

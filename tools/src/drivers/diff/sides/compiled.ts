import type { AdaType } from '../../../harness/values/description.js';
import { TestError } from '../../../errors.js';
import type { Harness } from '../../../harness/harness.js';
import {
  drawsIn,
  encodeChoices,
  isRetry,
  marked,
  replayOf,
  runRetrying,
  type Choices,
} from '../../../harness/inputs/choices.js';
import type { CaseOutcome } from '../../../harness/outcome.js';
import { inputsOf, outputOf, type Callable } from '../operations/callables.js';
import { sortOf, type Domain, type Operation, type SideName } from '../operations/operation.js';
import { lastPart } from '../../../ada/scopes.js';
import { FROM_GENERATOR, DIFF_MARKS, REQUEST } from './harness-program.js';
import type { HarnessTable } from './table.js';
import {
  isCall,
  OUTSIDE,
  type Call,
  type Generated,
  type Made,
  type CallOutcome,
  type Side,
  type Value,
} from './values.js';

/** What an image shows for an access value, and for a tagged one of a unit that was not compiled as Ada 2022. */
const UNSEEN = /\(access [\da-f]+\)|\{[\w.]+ object\}/gi;

const said = (answer: CaseOutcome): string[] => marked(answer, DIFF_MARKS.said);

/** Two images, and the bytes behind them where both types are laid out alike. */
const lookAlike = (a: Made, b: Made): boolean =>
  a.image === b.image && (a.bytes?.length !== b.bytes?.length || a.bytes === b.bytes);

function stopOf(answer: CaseOutcome): CallOutcome {
  const { ending, message, calls } = answer;
  if (isRetry(answer)) return OUTSIDE;
  if (ending === 'hung' || ending === 'crashed') return { stop: ending === 'hung' ? 'hangs' : 'crashes', message };
  const [name = '', ...rest] = message.split(':');
  const exception = lastPart(name).toLowerCase().replace('assert_failure', 'assertion_error');
  // The renaming of a predefined operator raises in the main, as a bad argument does.
  const isRaised = ending === 'raised' || (ending === 'bad-argument' && calls % 2 === 0);
  return { stop: isRaised ? `raises ${exception}` : 'rejected', message: rest.join(':').trim() };
}

/** Both packages, in the running harness. */
export class Compiled {
  /** The operations whose results have held a part that an image does not show. */
  readonly opaque = new Set<Operation>();
  private readonly domains: Domain[] = [];
  /** A hang costs the whole time limit, so a subprogram that has hung is called no more. */
  private readonly hung = new Map<Callable, { request: string; outcome: CallOutcome }>();

  private constructor(
    private readonly harness: Harness,
    readonly table: HarnessTable,
  ) {}

  /** Asks the program what its types are. */
  static async open(harness: Harness, table: HarnessTable): Promise<Compiled> {
    const compiled = new Compiled(harness, table);
    const answers = await harness.run(table.types.map((_, index) => [REQUEST.describe, index + 1]));
    for (const [index, type] of table.types.entries()) {
      const answer = answers[index] as CaseOutcome;
      if (answer.ending !== 'returned')
        throw new TestError(`The bounds of ${type.text} cannot be read: ${answer.message}`);
      const [low, high, ...images] = said(answer);
      const literals = /^[^ -]/.test(images[0] ?? '') ? images : undefined;
      compiled.domains.push(
        low && high
          ? {
              sort: literals?.join() ?? 'integer',
              range: { low: BigInt(low), high: BigInt(high) },
              literals,
              hasInputs: true,
            }
          : { sort: sortOf(type), hasInputs: table.generatorOf(type) !== undefined || table.isDerived(type) },
      );
    }
    return compiled;
  }

  readonly domainOf = (type: AdaType): Domain => this.domains[this.table.numberOf(type) - 1] as Domain;

  side(name: SideName, keepsState: boolean): Side {
    const ranges = new Map<Callable, Domain['range'][]>();
    for (const callable of this.table.callables)
      ranges.set(
        callable,
        inputsOf(callable).map(({ type }) => this.domainOf(type).range),
      );
    const isOutside = ({ operation, args }: Call): boolean =>
      (ranges.get(operation[name]) ?? []).some((range, index) => {
        const value = args[index];
        return range && typeof value === 'bigint' && (value < range.low || value > range.high);
      });
    return {
      keepsState,
      call: async (calls) => {
        const outcomes = calls.map((call): CallOutcome | undefined => (isOutside(call) ? OUTSIDE : undefined));
        while (outcomes.includes(undefined)) await this.fill(name, calls, outcomes);
        return outcomes as CallOutcome[];
      },
    };
  }

  /** What the generator of a sort makes of each row of choices. Nothing for a row that it refuses. */
  async generate(sort: string, rows: Choices[]): Promise<(Generated | undefined)[]> {
    const { table } = this;
    const hasInputs = (type: AdaType): boolean => sortOf(type) === sort && this.domainOf(type).hasInputs;
    const [type, ...others] = table.types.filter(hasInputs) as [AdaType, ...AdaType[]];
    const make = (of: AdaType, cases: readonly Choices[]): Promise<CaseOutcome[]> =>
      this.harness.run(
        cases.map((row) => `${REQUEST.generate} ${table.numberOf(of)} ${FROM_GENERATOR} ${encodeChoices(row, true)}`),
      );
    const answers = await runRetrying(rows, (cases) => make(type, cases));
    const isRefused = (answer: CaseOutcome): boolean => table.isDerived(type) && isRetry(answer);
    const failed = answers.find(
      (each, index) => each.ending !== 'returned' && rows[index]?.seed !== 0 && !isRefused(each),
    );
    if (failed) throw new TestError(`The generator of ${sort} failed: ${failed.message}`);
    // Where each side declares the type, the same choices may mean another value, which would be no fair input.
    const twin = table.isDerived(type) ? others.find(({ root }) => root !== type.root) : undefined;
    const twins = twin ? await make(twin, rows) : answers;
    return answers.map((answer, index) => {
      const [image] = said(answer);
      const isFair = answer.ending === 'returned' && said(twins[index] as CaseOutcome)[0] === image;
      return isFair ? { sort, draws: drawsIn(answer), image } : undefined;
    });
  }

  /** For each pair of values that are not discrete, the subject's first, whether they are alike. */
  async alike(pairs: readonly [Value, Value][]): Promise<boolean[]> {
    const asked: [index: number, request: string][] = [];
    const verdicts = pairs.map(([a, b], index) => {
      const made = [a, b].find(isCall);
      if (!made) return this.encode('subject', a) === this.encode('subject', b);
      const { operation } = made;
      const [ours, theirs] = [a, b] as [Made, Made];
      if (operation.comparedBy === 'calls') return true;
      if (operation.comparedBy === 'equality') {
        const remade = (side: SideName, value: Made): string =>
          `${this.encodeAll(side, value.after ?? [])} ${this.encode(side, value)}`;
        const type = this.table.numberOf(outputOf(operation.subject));
        asked.push([index, `${REQUEST.compare} ${type} ${remade('subject', ours)} ${remade('reference', theirs)}`]);
      } else if (ours.image === undefined || theirs.image === undefined) {
        throw new TestError(
          `The results of ${operation.name} cannot be compared: their types differ and have no image.`,
        );
      } else if (ours.image.search(UNSEEN) >= 0) {
        this.opaque.add(operation);
        return ours.image.replaceAll(UNSEEN, '(access)') === theirs.image.replaceAll(UNSEEN, '(access)');
      }
      return lookAlike(ours, theirs);
    });
    const answers = await this.harness.run(asked.map(([, request]) => request));
    for (const [position, [index]] of asked.entries()) {
      const answer = answers[position] as CaseOutcome;
      const equality = answer.ending === 'returned' && said(answer).at(-1);
      if (equality !== 'NAN') verdicts[index] = equality === 'TRUE';
    }
    return verdicts;
  }

  private encodeAll(side: SideName, calls: readonly Call[]): string {
    return calls.reduce((text, call) => `${text} ${this.encode(side, call)}`, String(calls.length));
  }

  private encode(side: SideName, value: Value): string {
    if (typeof value === 'bigint') return String(value);
    if (!isCall(value)) return `${FROM_GENERATOR} ${encodeChoices(replayOf(value.draws))}`;
    const parts = value.args.map((argument) => this.encode(side, argument));
    return [this.table.numberOf(value.operation[side]), ...parts].join(' ');
  }

  /** Runs the calls that have no outcome yet. After a hang, some still have none. */
  private async fill(side: SideName, calls: readonly Call[], outcomes: (CallOutcome | undefined)[]): Promise<void> {
    const sent: { index: number; call: Call; request: string }[] = [];
    for (const [index, call] of calls.entries()) {
      if (outcomes[index]) continue;
      const request = `${REQUEST.call} ${this.encodeAll(side, [...(call.after ?? []), call])}`;
      const hang = this.hung.get(call.operation[side]);
      if (hang) outcomes[index] = hang.request === request ? hang.outcome : { stop: 'not run' };
      else sent.push({ index, call, request });
    }
    const answers = await this.harness.run(sent.map(({ request }) => request));
    for (const [position, { index, call, request }] of sent.entries()) {
      const answer = answers[position] as CaseOutcome;
      if (answer.ending === 'unrun') continue;
      const last = { ...answer, values: answer.values.slice(answer.values.lastIndexOf(DIFF_MARKS.step) + 1) };
      const [image] = said(last);
      const outcome =
        answer.ending !== 'returned'
          ? stopOf(answer)
          : {
              value: call.operation.result.range
                ? BigInt(image ?? 'none')
                : { ...call, image, bytes: marked(last, DIFF_MARKS.bytes)[0] },
            };
      outcomes[index] = outcome;
      if (answer.ending === 'hung') this.hung.set(call.operation[side], { request, outcome });
    }
  }
}

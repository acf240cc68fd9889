import { basename } from 'node:path';
import { TestError, TestFailure } from '../errors.js';
import { remember } from '../files/memo.js';
import type { TestRun } from '../steps/test-run.js';
import { requireAssertions } from './assertions.js';
import { locateText, type Code } from './code.js';
import { chooseIsolation, type Isolation } from './isolation.js';
import { buildMain, contextClauses, type BuiltMain } from './main-program.js';
import { MAIN, type HarnessSettings } from './needs.js';
import { readOutcome, type CaseOutcome } from './outcome.js';
import { runtimeArgs } from './shipped.js';
import { calleeOffsets, symbolsOf } from './symbols.js';

const MAX_BATCH_MIB = 64;
const PLACE_IN_MAIN = /nx_main\.adb:(\d+)/g;

/** The parts of the generated main that a driver writes. */
export interface HarnessProgram {
  /** Context clauses besides those of `with`. */
  context?: Code;
  /** Declarations that follow those of `declare`. */
  declarations?: Code;
  /** The statements of one case. They read its numbers with `Nx_Harness.Next`. */
  statements: Code;
}

/** The numbers of one case, or the same as text with one space between them. */
export type CaseRequest = readonly (number | bigint)[] | string;

function mainOf(run: TestRun, settings: HarnessSettings, program: HarnessProgram): Code {
  return [
    'pragma Warnings (Off);',
    'with Nx_Harness;',
    contextClauses(run, settings.with),
    program.context ?? [],
    'procedure Nx_Main is',
    'procedure Nx_Case is',
    { text: settings.declare, key: ['declare'] },
    program.declarations ?? [],
    'begin',
    program.statements,
    'end Nx_Case;',
    'begin',
    "Nx_Harness.Serve (Nx_Case'Access);",
    'end Nx_Main;',
  ];
}

/** A running harness. Every case starts from fresh state, and no crash or hang of one touches another. */
export class Harness {
  private readonly process: ReturnType<TestRun['converse']>;
  private readonly chunks: AsyncIterator<string, undefined>;
  private readonly places = new Map<string, string>();

  constructor(
    private readonly testRun: TestRun,
    private readonly main: BuiltMain,
    readonly isolation: Isolation,
    callees: readonly number[],
    private readonly caseSeconds: number,
  ) {
    this.process = testRun.converse(main.path, [], { anyStatus: true });
    this.chunks = this.process.stdout.setEncoding('latin1')[Symbol.asyncIterator]() as AsyncIterator<string, undefined>;
    this.send([
      [
        Math.ceil(Math.min(caseSeconds * 1000, Number.MAX_SAFE_INTEGER)),
        ...callees,
        ...('restored' in isolation ? isolation.restored : []),
      ],
    ]);
  }

  /** Runs a batch of cases, in order. A batch costs about a millisecond, so send thousands. One batch at a time. */
  async run(requests: readonly CaseRequest[]): Promise<CaseOutcome[]> {
    if (requests.length === 0) return [];
    this.send(requests);
    const outcomes: CaseOutcome[] = [];
    for (let partial = ''; outcomes.length < requests.length;) {
      const { value } = await this.chunks.next();
      if (value === undefined) return this.explainEnd();
      const lines = value.split('\n');
      lines[0] = partial + (lines[0] ?? '');
      partial = lines.pop() ?? '';
      for (const line of lines) outcomes.push(readOutcome(line, this.caseSeconds));
    }
    for (const outcome of outcomes) outcome.message &&= outcome.message.replaceAll(PLACE_IN_MAIN, this.placeInYaml);
    if (outcomes.some(({ ending }) => ending === 'crashed' || ending === 'hung'))
      await this.afterDeath(requests, outcomes);
    return outcomes;
  }

  async close(): Promise<void> {
    this.process.stdin.end();
    await this.process.finish();
  }

  private readonly placeInYaml = (place: string, line: string): string =>
    remember(this.places, place, () => {
      const from = this.main.lines[Number(line) - 1]?.from;
      return from ? basename(locateText(this.testRun.setting.test.yaml, from.key, from.written)) : place;
    });

  private async afterDeath(requests: readonly CaseRequest[], outcomes: readonly CaseOutcome[]): Promise<void> {
    // Time and signals depend on the machine.
    this.testRun.repeatable = false;
    if (outcomes.some(({ message }) => message === 'the program died of SIGKILL'))
      throw new TestError('A case was killed from outside, by SIGKILL.');
    // The worker took the counts of its earlier cases with it.
    if (this.testRun.setting.options.coverage && 'restored' in this.isolation)
      await this.run(requests.filter((_, index) => !/^(crashed|hung|unrun)$/.test(outcomes[index]?.ending ?? '')));
  }

  private send(requests: readonly CaseRequest[]): void {
    const batch = Buffer.from(
      `    ${requests.map((request) => (typeof request === 'string' ? request : request.join(' '))).join('\n')}\n`,
      'latin1',
    );
    if (batch.length > MAX_BATCH_MIB * 2 ** 20)
      throw new TestError(`A batch of cases is over the limit of ${MAX_BATCH_MIB} MiB.`);
    batch.writeUInt32LE(batch.length - 4);
    this.process.stdin.write(batch);
  }

  private async explainEnd(): Promise<never> {
    const { exitCode, output, stopped } = await this.process.ending;
    if (stopped) await this.process.finish();
    if (exitCode !== 1) throw new TestError('The harness could not start a process for a case.');
    throw new TestFailure(
      `the program failed before its first case: ${this.testRun.mask(output.toString()).trim().slice(-500)}`,
    );
  }
}

/** Builds the harness, gives it to `use`, and ends it whatever happens. */
export async function withHarness<Result>(
  run: TestRun,
  settings: HarnessSettings,
  program: HarnessProgram,
  use: (harness: Harness) => Promise<Result>,
): Promise<Result> {
  requireAssertions(run, settings.with, settings.declare);
  const main = await buildMain(run, MAIN, mainOf(run, settings, program), runtimeArgs(run));
  const symbols = await symbolsOf(run, [main.path]);
  const isolation = await chooseIsolation(run, symbols);
  if ('reason' in isolation) run.addToLog(`Each case runs in a process of its own, because ${isolation.reason}.`);
  const harness = new Harness(
    run,
    main,
    isolation,
    calleeOffsets(symbols),
    settings.case_timeout * run.setting.options.timeoutFactor,
  );
  try {
    return await use(harness);
  } finally {
    await harness.close();
  }
}

import { aspectsOf } from '../../ada/aspects.js';
import { TestFailure } from '../../errors.js';
import { stagedSources } from '../../harness/sources.js';
import { shellLine } from '../../process/quote.js';
import { fewOf } from '../../report/console.js';
import type { TestRun } from '../../steps/test-run.js';
import { examineSubject } from './examine.js';
import { realCallsIn, type MarkCounts } from './explore.js';
import { listingOf } from './listing.js';
import type { WalkOperation } from './operation.js';
import { STEP_MARKS } from './program.js';
import type { ContractSettings } from './settings.js';
import type { Shrunk } from './shrink-walk.js';
import { readSubject, type TestedPackage } from './subject.js';
import { haveOneSource, isAlike } from './walk-runner.js';

const MAX_LINES = 40;
const MIN_TURNS = 4;
const MAX_LINE_LENGTH = 600;
/** With fewer real calls than this, the summary says how few. */
const FEW_CALLS = 20;

/** The aspect that a message of GNAT's says has failed. */
const ASPECTS: [RegExp, string][] = [
  [/failed postcondition/, 'post'],
  [/contract case/, 'contract_cases'],
];

const clip = (text: string): string => (text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)} ...` : text);

/** The subprogram's own postcondition if that is what broke, or else the line that the message names. */
function brokenText(run: TestRun, { operation, outcome: { message } }: Shrunk): string[] {
  const [, file, number] = /([\w~-]+\.ad[sb]):(\d+)/.exec(message) ?? [];
  const source = stagedSources(run).find(({ name }) => name === file);
  const line = source?.text.split(/\r\n?|\n/)[Number(number) - 1]?.trim();
  if (line === undefined) return [];
  const aspect = ASPECTS.find(([pattern]) => pattern.test(message))?.[1] ?? '';
  const contract = aspectsOf(operation.scope.declaration).get(aspect);
  const bare = (text: string): string => text.replaceAll(/--.*|\s|^with\b|(Post|Contract_Cases) *=>|[,;]$/gi, '');
  const isWhole =
    contract !== undefined && contract.length < MAX_LINE_LENGTH / 2 && bare(contract).includes(bare(line));
  return [`  broke: ${clip(isWhole ? contract : line)}`];
}

/** Writes calls that repeat as loops. */
function withoutRepeats(lines: readonly string[]): string[] {
  const result: string[] = [];
  for (let start = 0; start < lines.length;) {
    const turnsOf = (size: number): number => {
      const end = lines.findIndex((line, at) => at >= start + size && line !== lines[at - size]);
      return Math.floor(((end < 0 ? lines.length : end) - start) / size);
    };
    const size = [1, 2, 3].find((each) => turnsOf(each) >= MIN_TURNS) ?? 1;
    const turns = turnsOf(size) >= MIN_TURNS ? turnsOf(size) : 1;
    const body = lines.slice(start, start + size);
    result.push(
      ...(turns > 1
        ? [`    for Turn in 1 .. ${turns} loop`, ...body.map((line) => `   ${line}`), '    end loop;']
        : body),
    );
    start += size * turns;
  }
  return result;
}

export function describeFailure(run: TestRun, subject: TestedPackage, failure: Shrunk): string[] {
  const lines = withoutRepeats(
    listingOf(subject, failure).map(({ text, raises }) => `    ${clip(text)}${raises ? '  --  raises' : ''}`),
  );
  const omitted = lines.length - MAX_LINES;
  return [
    `${failure.operation.name} failed: ${failure.outcome.message}`,
    ...brokenText(run, failure),
    ...(lines.length === 0 ? ['    It did not fail again when it was repeated.'] : []),
    ...(omitted > 0 ? lines.toSpliced(MAX_LINES / 2, omitted, `    ... ${omitted} more lines ...`) : lines),
  ];
}

function whyUntested({ neverReturns }: WalkOperation, tally: MarkCounts): string | undefined {
  const count = (kind: keyof typeof STEP_MARKS): number => tally[STEP_MARKS[kind]] ?? 0;
  if (count('returned') > 0 || (neverReturns && count('intended') > 0)) return undefined;
  if (count('uncompiled') > 0) return 'the generated call does not compile, as the log shows';
  if (count('trivial') > 0) return 'only empty arrays met its precondition';
  if (count('intended') > 0) return 'every call raised an intended exception';
  return count('rejected') > 0
    ? `none of ${count('rejected')} samples met its precondition`
    : 'no walk made its arguments';
}

export async function checkSubject(settings: ContractSettings, run: TestRun): Promise<void> {
  const subject = await readSubject(run, settings);
  const { explorer, failures, shrunk } = await examineSubject(run, settings, subject);
  const failed = new Map(failures.toReversed().map((failure) => [failure.operation, failure.outcome.message]));
  const rows = [...new Set([...subject.tested, ...failed.keys()])].map((operation) => {
    const tally = explorer.tallyOf(operation);
    const reason = failed.get(operation) ?? subject.obstacles.get(operation) ?? whyUntested(operation, tally);
    const verdict = failed.has(operation) ? 'failed' : reason === undefined ? 'passed' : 'untested';
    return {
      operation,
      name: operation.name,
      verdict,
      reason,
      calls: realCallsIn(tally),
      rejected: tally[STEP_MARKS.rejected] ?? 0,
    };
  });
  const [passed, untested] = ['passed', 'untested'].map((wanted) =>
    rows.filter(({ verdict }) => verdict === wanted),
  ) as [typeof rows, typeof rows];
  const { findings } = run;
  findings.counts = { operations: rows.length, passed: passed.length, failed: failed.size, untested: untested.length };
  findings.tables = [
    {
      title: 'Subprograms',
      columns: ['Subprogram', 'Calls', 'Rejected', 'Why'],
      rows: rows.map(({ verdict, name, calls, rejected, reason = '' }) => ({
        verdict,
        cells: [name, String(calls), String(rejected), reason],
      })),
    },
  ];

  const note = (start: string, names: string[]): void => {
    if (names.length > 0) run.note(`${start}: ${fewOf(names)}.`);
  };
  const withCalls = ({ name, calls }: (typeof rows)[number]): string => `${name} (${calls})`;
  const isAllowed = settings.allow.includes('untested');
  const isFew = ({ operation, calls }: (typeof rows)[number]): boolean =>
    calls < Math.min(FEW_CALLS, settings.samples) && !explorer.cutShort.has(operation);
  const helpers = [...explorer.failures.keys()].filter(({ isHelper }) => isHelper);
  note('Not called, because they are generic, inherited, concurrent or of another unit', subject.leftOut);
  note('Allowed untested', isAllowed ? untested.map(({ name }) => name) : []);
  note('Few samples met the precondition', passed.filter(isFew).map(withCalls));
  note(
    'Out of time before all their samples',
    passed.filter(({ operation }) => explorer.cutShort.has(operation)).map(withCalls),
  );
  note(
    'Failed while making values for the subject',
    helpers.map(({ name }) => name),
  );

  const numberOf = (failure: Shrunk): string[] => {
    const position = failures
      .filter(({ operation }) => operation === failure.operation)
      .findIndex((each) => isAlike(each, failure));
    return position > 0 ? [String(position + 1)] : [];
  };
  const alsoFailing = (failure: Shrunk): string[] => {
    const others = failures.filter((each) => each.operation !== failure.operation && haveOneSource(each, failure));
    return others.length > 0 ? [`  so do: ${others.map(({ operation }) => operation.name).join(', ')}`] : [];
  };
  const output = [
    ...shrunk.flatMap((failure) => [
      ...describeFailure(run, subject, failure),
      ...alsoFailing(failure),
      `  to debug: ${shellLine(['nx-ada', 'case', run.setting.test.name, failure.operation.name, ...numberOf(failure)])}`,
    ]),
    ...(isAllowed ? [] : untested.map(({ name, reason = '' }) => `${name} is untested: ${reason}.`)),
  ];
  if (output.length > 0) findings.output = output.join('\n');
  const share = (some: readonly { name: string }[]): string => `${some.length} of ${rows.length} subprograms`;
  const namesOf = (some: readonly { name: string }[]): string => fewOf(some.map(({ name }) => name));
  if (failed.size > 0)
    throw new TestFailure(
      `${share([...failed.keys()])} failed: ${namesOf(rows.filter(({ verdict }) => verdict === 'failed'))}`,
    );
  if (passed.length === 0)
    throw new TestFailure(`nothing was tested: ${untested[0]?.name ?? ''}: ${untested[0]?.reason ?? ''}`);
  if (untested.length > 0 && !isAllowed)
    throw new TestFailure(
      `${share(untested)} were never really called: ${namesOf(untested)}. To accept that, add "allow: [untested]".`,
    );
}

import { TestFailure } from '../../../errors.js';
import { remember } from '../../../files/memo.js';
import { shellLine } from '../../../process/quote.js';
import type { TestRun } from '../../../steps/test-run.js';
import { SIDES } from '../operations/operation.js';
import { isUndecidedVerdict, type Result } from '../oracles/result.js';
import { usesSolver, type DiffSettings } from '../settings.js';
import { describeRun, runLines, type Disagreement } from './disagreements.js';
import { writeLog } from './log.js';
import { asText, countsOf, disagreementTable, programTable, sizeTable } from './tables.js';

const MAX_REASONS = 20;
const MAX_VERBOSE_PROGRAMS = 200;

const programs = (count: number): string => `${count} program${count === 1 ? '' : 's'}`;

const kindsOf = (results: readonly Result[]): string => [...new Set(results.map(({ verdict }) => verdict))].join(', ');

function undecidedLines(results: readonly Result[]): string[] {
  const groups = new Map<string, Result[]>();
  for (const result of results.filter(({ verdict }) => isUndecidedVerdict(verdict)))
    remember(groups, result.verdict + (result.reason ? ` (${result.reason})` : ''), () => []).push(result);
  return [...groups]
    .slice(0, MAX_REASONS)
    .map(
      ([why, [first, ...others]]) =>
        `${why}: ${first?.text.slice(0, 200) ?? ''}${others.length > 0 ? `, and ${others.length} more` : ''}`,
    );
}

function symbolicLines(results: readonly Result[]): string[] {
  return results
    .slice(0, MAX_VERBOSE_PROGRAMS)
    .flatMap(({ text, verdict, symbolic }, index) => [
      `${index + 1}. ${text}: ${verdict}`,
      ...SIDES.flatMap((side) =>
        symbolic ? [`  ${side}:`, ...(symbolic[side].shown ?? []).map((line) => `    ${line}`)] : [],
      ),
    ]);
}

/** Records the findings, and fails the test for a disagreement or an undecided result that it does not allow. */
export function report(run: TestRun, settings: DiffSettings, results: Result[], disagreements: Disagreement[]): void {
  const { findings, setting } = run;
  const counts = countsOf(results);
  const sizes = sizeTable(results);
  findings.counts = counts;
  findings.tables = [
    ...(disagreements.length > 0 ? [disagreementTable(disagreements)] : []),
    sizes,
    programTable(results),
  ];
  const log = writeLog(run, settings, results);
  if (results.some(({ verdict }) => verdict === 'timed out')) run.repeatable = false;

  const undecided = results.filter(({ verdict }) => isUndecidedVerdict(verdict));
  const isAllowed = ({ verdict }: Result): boolean => settings.allow.some((allowed) => allowed === verdict);
  const refused = undecided.filter((result) => !isAllowed(result));
  const sampled = undecided.filter((result) => result.program && isAllowed(result));
  const unjudged = undecided.filter((result) => !result.program && isAllowed(result));
  if (unjudged.length > 0)
    findings.notes.push(`Allowed with no verdict: ${unjudged.map(({ text }) => text).join(', ')}.`);
  if (!usesSolver(settings))
    findings.notes.push(`Sampled, not proved: each program ran on at most ${settings.samples} inputs.`);
  else if (sampled.length > 0)
    findings.notes.push(`Sampled, not proved: ${programs(sampled.length)} of ${results.length} (${kindsOf(sampled)}).`);

  const isEmpty = !results.some(({ verdict, samples }) => samples > 0 || verdict === 'agree');
  const fails = counts.disagree > 0 || refused.length > 0 || isEmpty;
  if (fails || settings.verbose) {
    findings.output = [
      ...disagreements.flatMap(({ number, run: shrunk }) => [
        ...runLines(shrunk),
        `  to debug:  ${shellLine(['nx-ada', 'case', setting.test.name, String(number)])}`,
      ]),
      ...undecidedLines(results),
      ...asText(sizes),
      `Every program is in ${log}.`,
      ...(settings.verbose ? symbolicLines(results) : []),
    ].join('\n');
  }
  const [first] = disagreements;
  if (first) {
    const { program, inputs } = describeRun(first.run);
    throw new TestFailure(
      `the sides disagree on ${counts.disagree} of ${programs(results.length)}, such as ${program}${inputs && ` with ${inputs}`}`,
    );
  }
  if (isEmpty) throw new TestFailure(`nothing was compared: ${undecidedLines(results)[0] ?? ''}`);
  if (fails) {
    const kinds = kindsOf(refused);
    throw new TestFailure(
      `undecided: ${refused.length} of ${programs(results.length)} (${kinds}). To accept ${refused.some(({ verdict }) => verdict === 'untested') ? 'that' : 'samples for them'}, add "allow: [${kinds}]".`,
    );
  }
}

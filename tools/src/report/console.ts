import { shellLine } from '../process/quote.js';
import { assuranceLines } from './assurance-lines.js';
import { STATUSES, type TestResult } from './result.js';

/** Keeps a test's output from moving the cursor or recolouring the terminal. */
export function printable(text: string): string {
  return text.replaceAll(
    /(?![\t\n])\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** The first few names, and how many more there are. */
export function fewOf(names: readonly string[], most = 5): string {
  return names.slice(0, most).join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** Upstream's form: the status, a time field, the name and the message. */
export function resultLine({ status, name, message, seconds }: TestResult, showTime = false): string {
  const twoDigits = (value: number): string => String(Math.floor(value)).padStart(2, '0');
  const time = showTime ? `${twoDigits(seconds / 60)}m${twoDigits(seconds % 60)}s` : '';
  return printable(`${status.padEnd(8)} ${time.padStart(6)} ${name}${message ? `: ${message}` : ''}`);
}

/** The diff, or else the log, and how to get the failure again. `options` are those that the run had. */
export function failureDetails(result: TestResult, options: readonly string[]): string[] {
  const evidence = (result.diff ?? result.log).trimEnd();
  return [
    ...(evidence ? [evidence] : []),
    ...(result.ran?.keptIn ? [`Working directory: ${result.ran.keptIn}`] : []),
    `To reproduce: ${shellLine(['npx', 'run-tests', result.name, '-E', ...options])}`,
  ].map(printable);
}

function tally(values: readonly string[]): [value: string, count: number][] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** The count of each status, as upstream prints it. */
export function statusLines(results: readonly TestResult[]): string[] {
  if (results.length === 0) return ['  <no test result>'];
  const counts = new Map(tally(results.map(({ status }) => status)));
  return STATUSES.flatMap((status) =>
    counts.has(status) ? [`  ${status.padEnd(12)} ${counts.get(status) ?? 0}`] : [],
  );
}

function reuseLines(results: readonly TestResult[]): string[] {
  const tallies = results.flatMap(({ ran }) => ran?.subprograms ?? []);
  const total = (kind: 'proved' | 'reused'): number => tallies.reduce((sum, each) => sum + each[kind], 0);
  return tallies.length === 0 ? [] : [`Subprograms: ${total('proved')} proved afresh, ${total('reused')} reused.`];
}

/** Why tests were skipped, what was left out of those that ran, and how much came from the cache. */
export function noteLines(results: readonly TestResult[]): string[] {
  const tests = (count: number): string => `${count} ${count === 1 ? 'test' : 'tests'}`;
  const reasons = results.flatMap(({ status, message, missingTools }) => {
    const lacking = missingTools.length > 0 ? `${missingTools.join(', ')} not on PATH` : '';
    return status === 'SKIP'
      ? [(message && lacking ? `${message} (${lacking})` : message || lacking) || 'no reason given']
      : [];
  });
  return [
    ...tally(reasons).map(([reason, count]) => `Skipped ${tests(count)}: ${reason}`),
    ...tally(results.flatMap(({ notes }) => notes)).map(([note, count]) => `In ${tests(count)}: ${note}`),
    ...reuseLines(results),
    `${results.filter(({ cached }) => cached).length} of ${tests(results.length)} came from the cache.`,
  ].map(printable);
}

/** What every ending says beside the count of each status. */
export function remarkLines(results: readonly TestResult[]): string[] {
  return [...noteLines(results), ...assuranceLines(results).map(printable)];
}

/** The end of a run, for a command that has no line of its own for each result. */
export function summaryLines(results: readonly TestResult[], title = 'Summary:'): string[] {
  const failures = results.filter(({ failsRun }) => failsRun).map((result) => resultLine(result));
  return [title, ...statusLines(results), ...remarkLines(results), ...failures];
}

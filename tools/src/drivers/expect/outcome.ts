import { benchmarkTable, durationText, type BenchmarkRow } from '../../report/benchmarks.js';
import type { Findings } from '../../report/result.js';
import type { MainExecution } from './execute.js';
import type { Member } from './group.js';
import { shows, type Options, type Verbosity } from './options.js';

const LEVELS = { passed: 'test', failed: 'failures', skipped: 'skipped', over_budget: 'failures' } as const;
type Verdict = keyof typeof LEVELS;

/** What became of one main. */
export interface MainOutcome {
  member: Member;
  verdict: Verdict;
  message: string;
  execution?: MainExecution;
  benchmarks?: BenchmarkRow[];
  code?: string;
}

function benchmarkLine(row: BenchmarkRow): string {
  const time = (column: keyof BenchmarkRow): string => durationText(Number(row[column]));
  return (
    `${row.benchmark}: ${time('mean_ns')} ± ${time('stddev_ns')} an operation, from ${time('min_ns')} to ` +
    `${time('max_ns')} (${row.round_cycles.split(' ').length} rounds of ${row.iterations} iterations)`
  );
}

function linesOf({ member, verdict, message, execution, benchmarks = [], code }: MainOutcome): string[] {
  const from = (level: Verbosity, lines: string[]): string[] => (shows(member.options, level) ? lines : []);
  const stats = (execution?.events ?? []).flatMap(({ kind, subject, details }) =>
    kind === 'stats' ? [`${subject}: ${details}`] : [],
  );
  const printed = [execution?.output, code].flatMap((text) => (text ? text.trimEnd().split('\n') : []));
  const details = [...from('stats', [...stats, ...benchmarks.map(benchmarkLine)]), ...from('debug', printed)];
  return [
    ...from(LEVELS[verdict], [`  ${verdict.replace('_', ' ').padEnd(11)} ${member.name}${message && `: ${message}`}`]),
    ...details.map((line) => `    ${line}`),
  ];
}

/** The counts, the tables and as much text as each main's verbosity asks for. */
export function findingsOf(outcomes: readonly MainOutcome[], options: Options): Omit<Findings, 'notes'> {
  const counts = Object.keys(LEVELS).map(
    (name) => [name, outcomes.filter(({ verdict }) => verdict === name).length] as const,
  );
  const tally = counts.flatMap(([name, count]) => (count > 0 ? [`${count} ${name.replace('_', ' ')}`] : []));
  const rows = outcomes.map(({ member, verdict, message }) => ({ verdict, cells: [member.name, verdict, message] }));
  const benchmarks = outcomes.flatMap((outcome) => outcome.benchmarks ?? []);
  const lines = [...outcomes.flatMap(linesOf), ...(shows(options, 'group') ? [`  ${tally.join(', ')}`] : [])];
  return {
    counts: Object.fromEntries(counts),
    output: lines.join('\n'),
    mains: outcomes.map(({ member }) => member.name),
    ...(benchmarks.length > 0 && { benchmarks }),
    tables: [
      { title: 'Mains', columns: ['Main', 'Verdict', 'Message'], rows },
      ...(benchmarks.length > 0 ? [benchmarkTable(benchmarks)] : []),
    ],
  };
}

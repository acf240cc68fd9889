import { remember } from '../../files/memo.js';
import type { MergedFile, Tally } from '../merge.js';

/** What the annotated source says about one line. */
export interface LineMark {
  state: 'covered' | 'partial' | 'missed' | 'undetermined' | 'exempted';
  /** The bits of the tests that ran a statement on it. */
  tests: bigint;
  /** What is missing, where the state alone does not say. */
  gaps: string[];
}

const GAPS: Record<Tally['kind'], [string, string]> = {
  line: ['the line', 'never ran'],
  statement: ['the statement', 'never ran'],
  true: ['the decision', 'was never true'],
  false: ['the decision', 'was never false'],
  condition: ['the condition', 'was not shown to be independent'],
};

const isStatement = ({ kind }: Tally): boolean => kind === 'line' || kind === 'statement';

function stateOf(tallies: readonly Tally[], unmet: readonly Tally[]): LineMark['state'] {
  if (unmet.length === 0) return 'covered';
  if (unmet.every(({ isUndetermined }) => isUndetermined)) return 'undetermined';
  return unmet.length === tallies.length ? 'missed' : 'partial';
}

function gapOf({ kind, column, isUndetermined }: Tally): string {
  const [subject, fault] = GAPS[kind];
  return `${subject} at column ${column} ${isUndetermined ? 'was not instrumented' : fault}`;
}

function markOf(line: number, tallies: readonly Tally[], isExempt: boolean): LineMark {
  const unmet = tallies.filter(({ hits }) => hits === 0);
  const state = stateOf(tallies, unmet);
  const isPlain = state === 'missed' && !isExempt;
  const explained = unmet.filter((tally) => tally.line === line && (!isPlain || tally.isUndetermined));
  return {
    state: isExempt ? 'exempted' : state,
    tests: tallies.filter(isStatement).reduce((bits, { tests }) => bits | tests, 0n),
    gaps: [...new Set(explained.map(gapOf))],
  };
}

/** A statement marks every line that it spans. Lines are worked out after the merge: two partial ones can make a whole. */
export function lineMarks({ tallies, exempt }: MergedFile): Map<number, LineMark> {
  const lines = new Map<number, Tally[]>([...exempt].map((line) => [line, []]));
  for (const tally of tallies) {
    const last = isStatement(tally) ? tally.endLine : tally.line;
    for (let line = tally.line; line <= last; line++) remember(lines, line, () => []).push(tally);
  }
  return new Map([...lines].map(([line, here]) => [line, markOf(line, here, exempt.has(line))]));
}

/** A library file. Its text is read as Latin-1, which gives back the same bytes whatever the encoding. */
export interface Source {
  /** As the tests read it. */
  path: string;
  /** Relative to the workspace. */
  label: string;
  text: string;
}

export const isAda = ({ path }: Source): boolean => /\.ad[abs]$/i.test(path);

/** Puts `replacement` in the place of the text from `start` up to `end`. */
export interface Edit {
  start: number;
  end: number;
  replacement: string;
}

export interface Mutant {
  mutator: string;
  /** For a patch, its file. */
  name?: string;
  /** One for each file that it changes. Reports show it at the first. */
  edits: [SourceEdit, ...SourceEdit[]];
}

export type SourceEdit = Edit & { source: Source };

export const MUTANT_STATUSES = ['caught', 'timed out', 'survived', 'not reached', 'unbuildable', 'not judged'] as const;

export interface Fate {
  mutant: Mutant;
  status: (typeof MUTANT_STATUSES)[number];
  /** The test that decided it, and what that test said. */
  by?: string;
  message?: string;
  reachedBy: string[];
  testsRun: number;
  seconds: number;
}

export function edited(text: string, { start, end, replacement }: Edit): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

/** Latin-1 text as its author sees it. */
export function readable(text: string): string {
  return Buffer.from(text, 'latin1').toString();
}

const lineStarts = new WeakMap<Source, number[]>();

/** Lines and columns count from 1. */
export function positionOf(source: Source, offset: number): { line: number; column: number } {
  const starts = lineStarts.get(source) ?? [0, ...Array.from(source.text.matchAll(/\n/g), ({ index }) => index + 1)];
  lineStarts.set(source, starts);
  let line = 0;
  for (let step = 2 ** 30; step > 0; step >>= 1) if ((starts[line + step] ?? Infinity) <= offset) line += step;
  return { line: line + 1, column: readable(source.text.slice(starts[line], offset)).length + 1 };
}

export function countOf(fates: readonly Fate[], ...statuses: Fate['status'][]): number {
  return fates.filter(({ status }) => statuses.includes(status)).length;
}

/** The percentage that was noticed, of the mutants that build. NaN when none does. */
export function scoreOf(fates: readonly Fate[]): number {
  return (100 * countOf(fates, 'caught', 'timed out')) / (fates.length - countOf(fates, 'unbuildable'));
}

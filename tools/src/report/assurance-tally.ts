// The page runs this module too, so it imports only what run-page.ts embeds.
import { remember } from '../files/memo.js';
import { STANDINGS, type Gap, type Standing } from './assurance.js';
import type { TestResult } from './result.js';

export type ProofTest = Pick<TestResult, 'name' | 'failsRun' | 'proof'>;

/** `new` counts the gaps, of any standing, that no baseline allows for. */
export type ProofTally = Record<Standing | 'new', number>;

/** What one test found of a subprogram. Tests are kept apart, because their units can share a name and nothing else. */
export interface SubprogramRow<Test> {
  test: Test;
  unit: string;
  subprogram: string;
  tally: ProofTally;
}

export interface UnitRow<Test> extends Omit<SubprogramRow<Test>, 'subprogram'> {
  subprograms: SubprogramRow<Test>[];
}

/** A gap, however many tests report it. */
export interface GapEntry<Test> {
  gap: Gap;
  /** Those for which it weighs most: where it is an error, else where it is new, else all that report it. */
  tests: [Test, ...Test[]];
  /** It is new in a test that fails the run. */
  isError: boolean;
}

/** From the least assured to the most. */
export const GAP_STANDINGS = ['unproved', 'not_analysed', 'assumed', 'justified'] as const;

const emptyTally = (): ProofTally => ({ proved: 0, justified: 0, assumed: 0, unproved: 0, not_analysed: 0, new: 0 });

export function totalOf(rows: readonly { tally: ProofTally }[]): ProofTally {
  const total = emptyTally();
  for (const { tally } of rows) {
    for (const standing of STANDINGS) total[standing] += tally[standing];
    total.new += tally.new;
  }
  return total;
}

export const hasGap = (tally: ProofTally): boolean => GAP_STANDINGS.some((standing) => tally[standing] > 0);

export const hasCheck = ({ proved, justified, unproved }: ProofTally): boolean => proved + justified + unproved > 0;

/** Code is as assured as its weakest part. With no gap and no check, it has no standing. */
export function standingOf(tally: ProofTally): Standing | undefined {
  return [...GAP_STANDINGS, 'proved' as const].find((standing) => tally[standing] > 0);
}

/** Errors, then other new gaps, then by standing. */
function urgencyOf({ test, tally }: { test: ProofTest; tally: ProofTally }): number {
  if (tally.new > 0) return test.failsRun ? 0 : 1;
  return 2 + [...GAP_STANDINGS, 'proved', undefined].indexOf(standingOf(tally));
}

function urgentFirst<Row extends { test: ProofTest; tally: ProofTally }>(
  rows: Row[],
  nameOf: (row: Row) => string,
): Row[] {
  const { compare } = new Intl.Collator('en', { numeric: true });
  return rows
    .map((row) => ({ row, urgency: urgencyOf(row), name: nameOf(row) }))
    .sort((a, b) => a.urgency - b.urgency || compare(a.name, b.name))
    .map(({ row }) => row);
}

/** The subprograms of one test, in no order. */
export function subprogramsOf<Test extends ProofTest>(test: Test): SubprogramRow<Test>[] {
  const rows = new Map<string, SubprogramRow<Test>>();
  const tallyOf = ({ unit, subprogram }: Pick<Gap, 'unit' | 'subprogram'>): ProofTally =>
    remember(rows, `${unit}\0${subprogram}`, () => ({ test, unit, subprogram, tally: emptyTally() })).tally;
  for (const checks of test.proof?.subprograms ?? []) tallyOf(checks).proved += checks.proved;
  for (const gap of test.proof?.gaps ?? []) {
    const tally = tallyOf(gap);
    tally[gap.standing]++;
    if (gap.isNew) tally.new++;
  }
  return [...rows.values()];
}

/** Those that most need a look come first. */
export function sortedSubprograms<Test extends ProofTest>(rows: SubprogramRow<Test>[]): SubprogramRow<Test>[] {
  return urgentFirst(rows, ({ unit, subprogram }) => `${unit} ${subprogram}`);
}

/** The units of these tests. Those that most need a look come first. */
export function unitsOf<Test extends ProofTest>(tests: readonly Test[]): UnitRow<Test>[] {
  const rows = tests.flatMap((test) => {
    const byUnit = new Map<string, SubprogramRow<Test>[]>();
    for (const row of subprogramsOf(test)) remember(byUnit, row.unit, () => []).push(row);
    return [...byUnit].map(([unit, subprograms]) => ({ test, unit, subprograms, tally: totalOf(subprograms) }));
  });
  return urgentFirst(rows, ({ unit }) => unit);
}

const weightOf = ({ gap, isError }: GapEntry<unknown>): number => Number(gap.isNew) + Number(isError);

/** The gaps of these tests, each once: errors, then other new ones, then known ones. */
export function gapEntriesOf<Test extends ProofTest>(tests: readonly Test[]): GapEntry<Test>[] {
  const entries = new Map<string, GapEntry<Test>>();
  for (const test of tests) {
    for (const gap of test.proof?.gaps ?? []) {
      const { standing, kind, subprogram, file, line, column, message } = gap;
      const id = JSON.stringify([standing, kind, subprogram, file, line, column, message]);
      const found: GapEntry<Test> = { gap, tests: [test], isError: gap.isNew && test.failsRun };
      const earlier = entries.get(id) ?? found;
      const entry = weightOf(found) > weightOf(earlier) ? found : earlier;
      if (weightOf(found) === weightOf(entry) && entry.tests.at(-1) !== test) entry.tests.push(test);
      // Provers do not find a counterexample every time.
      const counterexample = entry.gap.counterexample ?? earlier.gap.counterexample ?? gap.counterexample;
      entries.set(id, { ...entry, gap: { ...entry.gap, counterexample } });
    }
  }
  return [...entries.values()].sort((a, b) => weightOf(b) - weightOf(a));
}

import { isAbsolute } from 'node:path';
import { remember } from '../../files/memo.js';
import type { Gap, ProvedChecks } from '../../report/assurance.js';
import type { Goal } from './prove-file.js';

/** Why3 names the goals of a function after it. */
const subjectOf = ({ goal }: Goal): string => goal.replace(/'vc.*$/, '');

export function provedIn(goals: readonly Goal[], unit: string): ProvedChecks[] {
  const bySubject = new Map<string, ProvedChecks>();
  for (const goal of goals) {
    const entry = remember(bySubject, subjectOf(goal), () => ({ unit, subprogram: subjectOf(goal), proved: 0 }));
    if (goal.outcome === 'valid') entry.proved++;
  }
  return goals.length > 0 ? [...bySubject.values()] : [{ unit, subprogram: '', proved: 0 }];
}

/** An unproved goal of the file `unit`, with a message in the form of gnatprove's. */
export function gapOf(unproved: Goal, unit: string): Gap {
  const { file, line, column, goal, explanation } = unproved;
  // A goal may come from a theory of the standard library, whose path differs between machines.
  const place =
    file === undefined || isAbsolute(file)
      ? { file: unit, line: 1, column: 1 }
      : { file: file.replace(/^\.\//, ''), line, column };
  const message = `medium: ${explanation ?? `goal ${goal}`} might fail`;
  return {
    standing: 'unproved',
    kind: explanation ?? 'goal',
    unit,
    subprogram: subjectOf(unproved),
    ...place,
    message,
    isNew: false,
  };
}

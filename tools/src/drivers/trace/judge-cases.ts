import type { Harness } from '../../harness/harness.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import { caseOf } from './cases/spaces.js';
import { Stems } from './cases/stems.js';
import type { Step } from './cases/steps.js';
import type { OutlinedTrace } from './outline.js';
import { requestForSteps } from './program.js';

export const VERDICTS = ['passed', 'failed', 'inconclusive', 'filtered'] as const;
export type CaseVerdict = (typeof VERDICTS)[number];

/** The cases of a trace whose values are recorded. */
export const FIRST_CASES = 200;
const STEPS_IN_A_BATCH = 20_000;
const MAX_HANGS = 3;

export type JudgedCase = { number: number; steps: Step[] } & (
  { verdict: 'filtered'; by: number } | { verdict: Exclude<CaseVerdict, 'filtered'>; outcome: CaseOutcome }
);

function verdictOf({ ending }: CaseOutcome): Exclude<CaseVerdict, 'filtered'> {
  if (ending === 'returned') return 'passed';
  return ending === 'own-precondition' || ending === 'bad-argument' ? 'inconclusive' : 'failed';
}

/** The position of the step that stopped a case, or -1 if it stopped before the first or after the last. */
export function stoppingStep(steps: readonly Step[], { calls }: CaseOutcome): number {
  let seen = 0;
  return steps.findIndex(({ kind }) => kind === 'call' && ++seen === calls);
}

/**
 * Gives each selected case its verdict, in order. It stops early after a few hangs, each of which takes the whole
 * time limit. A batch may hold cases that one of its own filters: they are run, and their outcomes dropped.
 */
export async function* judgeCases(harness: Harness, { space, selection }: OutlinedTrace): AsyncGenerator<JudgedCase[]> {
  const stems = new Stems();
  const most = Math.ceil(STEPS_IN_A_BATCH / Math.max(1, space.longest));
  let hangs = 0;
  for (let position = 0; position < selection.size && hangs < MAX_HANGS;) {
    const shows = position < FIRST_CASES;
    const size = Math.min(selection.size - position, most, shows || 'reason' in harness.isolation ? FIRST_CASES : most);
    const batch = Array.from({ length: size }, (_, offset) => {
      const number = selection.at(position + offset);
      const steps = caseOf(space, number);
      return { number, steps, by: stems.find(steps) };
    });
    const outcomes = await harness.run(
      batch.filter(({ by }) => by === undefined).map(({ steps }) => requestForSteps(steps, shows)),
    );
    const judged: JudgedCase[] = [];
    let next = 0;
    for (const { number, steps, by: earlier } of batch) {
      const outcome = earlier === undefined ? outcomes[next++] : undefined;
      if (outcome?.ending === 'unrun') break;
      const by = earlier ?? stems.find(steps);
      if (by !== undefined) judged.push({ number, steps, verdict: 'filtered', by });
      else if (outcome) {
        judged.push({ number, steps, verdict: verdictOf(outcome), outcome });
        if (outcome.ending !== 'returned') stems.add(steps.slice(0, stoppingStep(steps, outcome) + 1), number);
        if (outcome.ending === 'hung') hangs++;
      }
    }
    position += judged.length;
    yield judged;
  }
}

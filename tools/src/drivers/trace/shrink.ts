import type { Harness } from '../../harness/harness.js';
import type { CaseOutcome } from '../../harness/outcome.js';
import { callsOf, type CallStep, type Step } from './cases/steps.js';
import { requestForSteps } from './program.js';

/** Up to this many calls, every run and every pair of them is tried. */
const THOROUGH = 24;
const MAX_TRIED_CALLS = 2_000_000;

/** Groups of shorter sequences, the boldest cuts first. */
function* cutsOf(calls: readonly CallStep[]): Generator<CallStep[][]> {
  const isShort = calls.length <= THOROUGH;
  for (let width = calls.length; width > 0; width = isShort ? width - 1 : Math.floor(width / 2)) {
    const starts = [...calls.keys()].filter((start) => (isShort ? start + width <= calls.length : start % width === 0));
    for (let first = 0; first < starts.length; first += THOROUGH)
      yield starts.slice(first, first + THOROUGH).map((start) => calls.toSpliced(start, width));
  }
  if (isShort)
    yield calls.flatMap((_, a) => calls.slice(a + 2).map((__, b) => calls.toSpliced(a + 2 + b, 1).toSpliced(a, 1)));
}

/** Leaves out calls for as long as the case still fails with the same message. */
export async function shrinkTrace(harness: Harness, steps: readonly Step[], failure: CaseOutcome): Promise<CallStep[]> {
  let calls = callsOf(steps).slice(0, failure.calls);
  let budget = failure.ending === 'hung' ? 0 : MAX_TRIED_CALLS;
  for (let cuts = cutsOf(calls); budget > 0;) {
    const next = cuts.next();
    if (next.done) break;
    const outcomes = await harness.run(next.value.map((candidate) => requestForSteps(candidate, false)));
    budget = outcomes.some(({ ending }) => ending === 'hung') ? 0 : budget - outcomes.length * calls.length;
    const position = outcomes.findIndex(
      ({ ending, message }) => ending === failure.ending && message === failure.message,
    );
    if (position < 0) continue;
    calls = next.value[position]?.slice(0, outcomes[position]?.calls) ?? calls;
    cuts = cutsOf(calls);
  }
  return calls;
}

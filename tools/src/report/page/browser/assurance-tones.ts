import { hasCheck, hasGap, subprogramsOf, totalOf, type ProofTally } from '../../assurance-tally.js';
import { remember } from '../../../files/memo.js';
import type { PageTest } from '../page-data.js';
import { toneOf } from './dom.js';

const testTallies = new Map<PageTest, ProofTally>();

export const tallyOfTest = (test: PageTest): ProofTally =>
  remember(testTallies, test, () => totalOf(subprogramsOf(test)));

export const isEmptyProof = (test: PageTest): boolean => test.proof !== undefined && !hasCheck(tallyOfTest(test));

/** The colour of a test's status. A proof with no check has not earned green by passing. */
export function toneOfTest(test: PageTest): string {
  return test.status === 'PASS' && isEmptyProof(test) ? 'plain' : toneOf(test.status);
}

/** Red is for errors alone, and green for checks that are all proved. */
export function toneOfTally(tally: ProofTally, failsRun: boolean): string {
  if (tally.new > 0 && failsRun) return 'bad';
  if (hasGap(tally)) return 'odd';
  return hasCheck(tally) ? 'good' : 'plain';
}

/** A proof that failed with no gap stopped early, so its figures are not the whole. */
export function toneOfProofs(tests: readonly PageTest[]): string {
  const tones = tests.map((test) => {
    const tone = toneOfTally(tallyOfTest(test), test.failsRun);
    return tone !== 'bad' && toneOf(test.status) !== 'good' ? 'odd' : tone;
  });
  return ['bad', 'odd', 'good'].find((tone) => tones.includes(tone)) ?? 'plain';
}

// The page runs this module too, so it imports only what run-page.ts embeds.
import { hasCheck, type ProofTally } from './assurance-tally.js';
import { STANDINGS, type Gap, type Standing } from './assurance.js';

export const STANDING_TITLES: Record<Standing, string> = {
  proved: 'Proved',
  justified: 'Justified',
  assumed: 'Assumed',
  unproved: 'Unproved',
  not_analysed: 'Not analysed',
};

export const standingText = (standing: Standing): string => STANDING_TITLES[standing].toLowerCase();

export const placeText = ({ file, line, column }: Gap): string => `${file}:${line}:${column}`;

/** Such as "12 proved, 1 justified". With no check it says so, since "0 unproved" would read as a success. */
export function tallyText(tally: ProofTally, standings: readonly Standing[] = STANDINGS): string {
  const shown = hasCheck(tally) ? standings : standings.filter((standing) => tally[standing] > 0);
  const figures = shown.map((standing) => `${tally[standing].toLocaleString('en')} ${standingText(standing)}`);
  return [...(hasCheck(tally) ? [] : ['no check']), ...figures].join(', ');
}

/** What the author and the prover add to a gap's message. */
export function explanationsOf({ reason, counterexample }: Gap): string[] {
  return [...(reason ? [`Reason: ${reason}`] : []), ...(counterexample ? [`Counterexample: ${counterexample}`] : [])];
}

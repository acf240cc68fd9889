import type { Term, Terms } from './terms.js';

/** How a call ends without a value. The last two say only that the evaluator cannot tell. */
export type Stop = 'rejected' | `raises ${string}` | 'out of fuel' | `unsupported: ${string}`;

/** What a call does for all inputs at once. The conditions exclude one another, and one of them always holds. */
export interface Behaviour {
  returns: Term;
  value: Term;
  stops: Map<Stop, Term>;
}

export const isUndecided = (stop: Stop): boolean => stop === 'out of fuel' || stop.startsWith('unsupported');

export const termsOf = ({ returns, value, stops }: Behaviour): Term[] => [returns, value, ...stops.values()];

export function addStop(terms: Terms, stops: Behaviour['stops'], stop: Stop, when: Term): void {
  if (when !== terms.false) stops.set(stop, terms.or(stops.get(stop) ?? terms.false, when));
}

/** The inputs for which both outcomes are known, and differ. */
export function difference(terms: Terms, a: Behaviour, b: Behaviour): Term {
  const endings = (behaviour: Behaviour): [string, Term][] => [
    ['returns', behaviour.returns],
    ...[...behaviour.stops].filter(([stop]) => !isUndecided(stop)),
  ];
  const [ours, theirs] = [new Map(endings(a)), new Map(endings(b))];
  const unlike = [...ours].filter(([ending, when]) => theirs.get(ending) !== when);
  const otherEndings = unlike.map(([ending, when]) =>
    terms.and(when, terms.or(...[...theirs].flatMap(([other, also]) => (other === ending ? [] : [also])))),
  );
  return terms.or(terms.and(a.returns, b.returns, terms.not(terms.apply('=', a.value, b.value))), ...otherEndings);
}

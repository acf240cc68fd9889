import { childrenNamed, descendantsNamed, type XmlElement } from './session-xml.js';

const PREFERENCE = [['cvc5', 'cvc4'], ['z3'], ['alt-ergo', 'altergo'], ['colibri']];

function proverNames(session: XmlElement): Map<string | undefined, string> {
  const declared = childrenNamed(session, 'prover');
  if (declared.length === 0) return new Map(PREFERENCE.map(([name = ''], id) => [String(id), name]));
  return new Map(declared.map(({ attributes }) => [attributes.id, attributes.name?.toLowerCase() ?? '']));
}

export function validResult(proof: XmlElement): XmlElement | undefined {
  return childrenNamed(proof, 'result').find(({ attributes }) => attributes.status === 'valid');
}

/** Keeps one successful proof of each goal, and only the provers that those use. These are upstream's rules. */
export function cleanSession(session: XmlElement): void {
  const names = proverNames(session);
  const rank = (proof: XmlElement): number => {
    const place = PREFERENCE.findIndex((spellings) => spellings.includes(names.get(proof.attributes.prover) ?? ''));
    // Only a proof with a step count replays the same on every machine.
    return (validResult(proof)?.attributes.steps === undefined ? 10 : 0) + (place < 0 ? PREFERENCE.length : place);
  };
  for (const goal of descendantsNamed(session, 'goal')) {
    const [best] = childrenNamed(goal, 'proof')
      .filter(validResult)
      .sort((a, b) => rank(a) - rank(b));
    goal.children = goal.children.filter((child) => child.name !== 'proof' || child === best);
  }
  const used = new Set(descendantsNamed(session, 'proof').map(({ attributes }) => attributes.prover));
  session.children = session.children.filter(({ name, attributes }) => name !== 'prover' || used.has(attributes.id));
}

/**
 * Takes out the proofs of provers that are absent. A goal that is proved in another way too does not miss them.
 * `stillNeeded` has the lower-case names of those that the other goals depend on.
 */
export function dropProvers(
  session: XmlElement,
  isAbsent: (name: string) => boolean,
): { dropped: boolean; stillNeeded: string[] } {
  const names = proverNames(session);
  const proverOf = (proof: XmlElement): string => names.get(proof.attributes.prover) ?? '';
  const isAbsentProof = (element: XmlElement): boolean => element.name === 'proof' && isAbsent(proverOf(element));
  const validProofs = (goal: XmlElement): XmlElement[] => childrenNamed(goal, 'proof').filter(validResult);
  const subgoals = (goal: XmlElement): XmlElement[][] =>
    childrenNamed(goal, 'transf').map((transformation) => childrenNamed(transformation, 'goal'));
  const holdsWithout = (goal: XmlElement): boolean =>
    !validProofs(goal).every(isAbsentProof) || subgoals(goal).some((parts) => parts.every(holdsWithout));
  const neededFor = (element: XmlElement): string[] => {
    if (element.name === 'goal' && holdsWithout(element)) return [];
    return [...validProofs(element).map(proverOf), ...element.children.flatMap(neededFor)];
  };

  const stillNeeded = neededFor(session);
  const dropped = descendantsNamed(session, 'proof').some(isAbsentProof);
  for (const goal of descendantsNamed(session, 'goal'))
    goal.children = goal.children.filter((child) => !isAbsentProof(child));
  session.children = session.children.filter(
    ({ name, attributes }) => name !== 'prover' || !isAbsent(names.get(attributes.id) ?? ''),
  );
  return { dropped, stillNeeded };
}

/** Whether a session has a proof that a person wrote, as for Coq. It need not be well formed. */
export const hasScript = (xml: string): boolean => /<proof\b[^>]*(\bedited=|[^/>]>\s*<path\b)/.test(xml);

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

/** The lower-case names of the provers whose proofs a replay depends on. */
export function proversUsed(session: XmlElement): string[] {
  const names = proverNames(session);
  return descendantsNamed(session, 'proof').flatMap((proof) =>
    validResult(proof) ? (names.get(proof.attributes.prover) ?? []) : [],
  );
}

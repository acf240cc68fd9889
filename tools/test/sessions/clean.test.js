import fc from 'fast-check';
import { cleanSession, proversUsed } from '#src/sessions/clean.js';
import { readSession, writeSession } from '#src/sessions/session-xml.js';

const PROVERS = ['Coq', 'colibri', 'Alt-Ergo', 'Z3', 'CVC5'];
const proof = ({ prover, status, steps }) =>
  `<proof prover="${prover}"><result status="${status}"${steps ? ' steps="5"' : ''}/></proof>`;
const sessionOf = (goals) =>
  `<why3session>${PROVERS.map((name, id) => `<prover id="${id}" name="${name}"/>`).join('')}` +
  `${goals.map((proofs) => `<goal name="a&#39;&lt;b"><transf><goal>${proofs.map(proof).join('')}</goal></transf></goal>`).join('')}</why3session>`;

function cleaned(xml) {
  const session = readSession(xml, 'session');
  cleanSession(session);
  return writeSession(session, xml);
}

test('a proof with steps wins, then the order of provers', () => {
  const valid = (prover, steps) => ({ prover, status: 'valid', steps });
  const goals = [
    [valid(4, false), valid(0, true)],
    [valid(1, true), valid(3, true), valid(2, true)],
    [{ prover: 4, status: 'timeout' }],
  ];
  const xml = cleaned(sessionOf(goals));
  expect(proversUsed(readSession(xml, 'session'))).toEqual(['coq', 'z3']);
  expect(xml).toContain(
    `<why3session>\n  <prover id="0" name="Coq" />\n  <prover id="3" name="Z3" />\n  <goal name="a'&lt;b">`,
  );
});

test('cleaning keeps every goal and one valid proof of each proved one, and is idempotent', () => {
  const attempt = fc.record({ prover: fc.nat(4), status: fc.constantFrom('valid', 'unknown'), steps: fc.boolean() });
  const property = fc.property(fc.array(fc.array(attempt, { maxLength: 4 }), { maxLength: 5 }), (goals) => {
    const xml = cleaned(sessionOf(goals));
    expect(xml.match(/<goal/g) ?? []).toHaveLength(goals.length * 2);
    expect(xml.match(/<proof/g) ?? []).toHaveLength(
      goals.filter((proofs) => proofs.some(({ status }) => status === 'valid')).length,
    );
    expect(cleaned(xml)).toBe(xml);
  });
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test('an entity that a session defines is never expanded', () => {
  const xml = '<!DOCTYPE why3session [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><why3session name="&b;"/>';
  expect(() => readSession(xml, 'session')).toThrow('is damaged');
});

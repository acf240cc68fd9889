import fc from 'fast-check';
import { cleanSession, dropProvers, hasScript } from '#src/sessions/clean.js';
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
  expect(dropProvers(readSession(xml, 'session'), () => true).stillNeeded).toEqual(['coq', 'z3']);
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

test('an absent prover is needed only by a goal that nothing else proves', () => {
  const attempt = fc.record({ prover: fc.nat(4), status: fc.constantFrom('valid', 'unknown') });
  const goalsOf = fc.array(fc.array(attempt, { maxLength: 4 }), { maxLength: 5 });
  const property = fc.property(goalsOf, (goals) => {
    const session = readSession(sessionOf(goals), 'session');
    const { stillNeeded } = dropProvers(session, (name) => name === 'colibri');
    const provers = goals.map(
      (proofs) => new Set(proofs.flatMap(({ prover, status }) => (status === 'valid' ? prover : []))),
    );
    expect(stillNeeded.length > 0).toBe(provers.some((each) => each.size === 1 && each.has(1)));
    expect(writeSession(session).match(/<proof /g) ?? []).toHaveLength(
      goals.flat().filter(({ prover }) => prover !== 1).length,
    );
    expect(writeSession(session)).not.toContain('colibri');
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});

test('a goal whose parts are all proved does without the prover that proved it whole', () => {
  const by = (prover) => proof({ prover, status: 'valid' });
  const needed = (parts) => {
    const xml = sessionOf([]).replace('</why3', `<goal>${by(1)}<transf>${parts}</transf></goal></why3`);
    return dropProvers(readSession(xml, 'session'), (name) => name === 'colibri').stillNeeded;
  };
  expect(needed(`<goal>${by(3)}</goal><goal>${by(4)}</goal>`)).toEqual([]);
  expect(needed(`<goal>${by(3)}</goal><goal/>`)).toEqual(['colibri']);
});

test('a proof script is told from the path of the proved file', () => {
  const sessions = ['<proof prover="0"><path name="a.v"/></proof>', '<proof prover="0" edited="a.v"/>'];
  expect(sessions.map(hasScript)).toEqual([true, true]);
  expect(hasScript(`<file><path name="a"/>${proof({ prover: 0, status: 'valid' })}</file>`)).toBe(false);
});

import fc from 'fast-check';
import { assertionFacts, withDependents } from '#src/ada/assertion-facts.js';
import { tokenize } from '#src/ada/tokens.js';

const factsOf = (text) => assertionFacts(tokenize(text));

test.each([
  ['pragma Assertion_Policy (Ignore);', true],
  ["pragma Assertion_Policy (Pre => Check, Post'Class => Disable);", true],
  ['pragma Check_Policy (Post => Off);', true],
  ['pragma Check_Policy (Assertion, Off);', true],
  ['pragma Check_Policy (Name => Precondition, Policy => Ignore);', true],
  ['pragma Ignore_Pragma (Postcondition);', true],
  ['pragma Assertion_Policy (Check);', false],
  ['pragma Assertion_Policy (Post => Check, Ghost => Ignore);', false],
  ['pragma Check_Policy (Tracing, Off);', false],
  ['pragma Ignore_Pragma (Inline);', false],
  ['-- pragma Assertion_Policy (Ignore);\nS : String := "pragma Assertion_Policy (Ignore);";', false],
])('%s turns contracts off: %s', (text, expected) => expect(factsOf(text).ignoresContracts).toBe(expected));

test('levels are read from their declarations, from policies and from contracts', () => {
  const facts = factsOf(`pragma Assertion_Level (Gold, Depends => Silver);
    pragma Assertion_Level (Proof, Depends => [Gold, Static]);
    pragma Assertion_Policy (Silver => Ignore, Tin => Check);
    procedure P with Pre'Class => (Gold => F (Other => 1), Proof => (A, B) = C), Post => G (Static => True);
    pragma Postcondition (Tin => True);`);
  expect(facts).toEqual({
    ignoresContracts: false,
    hasAssertions: true,
    ignoredNames: ['silver'],
    levels: [
      ['gold', ['silver']],
      ['proof', ['gold', 'static']],
    ],
    contractLevels: ['gold', 'proof', 'tin'],
  });
  expect([...withDependents(['silver'], facts.levels)]).toEqual(['silver', 'gold', 'proof']);
});

test('a policy is found after any text, however broken', () => {
  const word = fc.constantFrom(
    ...`pragma Assertion_Policy Assertion_Level Post Static ( ) [ ] , => ; X'Class`.split(' '),
  );
  const check = (words) => factsOf(`${words.join(' ')} pragma Assertion_Policy (Post => Ignore);`).ignoresContracts;
  fc.assert(fc.property(fc.array(word, { maxLength: 20 }), check), { seed: 1, numRuns: 1000 });
});

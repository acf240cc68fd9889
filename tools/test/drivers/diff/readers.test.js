import fc from 'fast-check';
import { readStatement } from '#src/drivers/diff/gimple/statements.js';
import { CompiledCode } from '#src/drivers/diff/gimple/subprograms.js';
import { readModule } from '#src/drivers/diff/sides/whyml.js';
import { evaluate } from '#src/drivers/diff/symbolic/evaluate.js';
import { termsOf } from '#src/drivers/diff/symbolic/behaviour.js';
import { evaluator, Terms } from '#src/drivers/diff/symbolic/terms.js';

test.each([
  '_1 = *p_2(D);',
  '_1 = MEM[(integerD.1 *)&xD.2];',
  '_1 ={v} xD.2;',
  '_1 = VIEW_CONVERT_EXPR<floatD.3>(_2);',
  '_1 = _2 * 1.0e+0;',
  '_1 = BIT_FIELD_REF <xD.2, 8, 0>;',
  '__asm__ __volatile__("nop");',
])('%s is not taken for a statement that is understood', (text) => {
  expect(readStatement(text)).toEqual({ kind: 'unknown', text });
});

describe('a dump', () => {
  const DUMP = `;; Function f (f, funcdef_no=0)
int f (int xD.1)
{
  int iD.2;
  int _1;

  <bb 2> :
  _1 = x_2(D) & 7;
  if (_1 > 0)
    goto <bb 3>; [INV]
  else
    goto <bb 5>; [INV]

  <bb 3> :
  # i_3 = PHI <_1(2), i_4(4)>
  if (i_3 == 1)
    goto <bb 5>; [INV]
  else
    goto <bb 4>; [INV]

  <bb 4> :
  i_4 = i_3 + -1;
  goto <bb 3>; [INV]

  <bb 5> :
  return _1;

}
`;
  function behaviourOf(ssa) {
    const terms = new Terms();
    const subprogram = new CompiledCode([{ ssa, types: ssa, constants: new Map() }]).find('f');
    const input = terms.input('X', { low: 0n, high: 99n });
    return subprogram && evaluate(terms, subprogram, [input], { fuel: 64, blocks: 500 }, terms.false);
  }

  test('of a loop over a small range needs no question about fuel', () => {
    expect([...behaviourOf(DUMP).stops.keys()]).toEqual([]);
  });

  test('that is damaged in any way still gives each input one ending', () => {
    const words = DUMP.split(/(?<=[ \n<(])/);
    const change = fc.tuple(fc.nat(words.length - 1), fc.oneof(fc.constantFrom('', ...words), fc.string()));
    const check = (changes) => {
      const behaviour = behaviourOf(changes.reduce((all, [at, word]) => all.with(at, word), words).join(''));
      if (!behaviour) return true;
      const [returns, , ...stops] = evaluator(termsOf(behaviour))(() => 5n);
      return [returns, ...stops].filter(Boolean).length === 1;
    };
    fc.assert(fc.property(fc.array(change, { maxLength: 3 }), check), { seed: 1, numRuns: 800 });
  });
});

test('a WhyML module is read from any text, and only names come of it', () => {
  const word = fc.constantFrom(...'let rec with f x = { } requires raises E , | (* *) ( ) module \n " :'.split(' '));
  const check = (words) =>
    [...readModule(`module M ${words.join(' ')}`, 'M').functions.values()].every(({ name, raises }) =>
      [name, ...raises].every((each) => /^\w+$/.test(each)),
    );
  fc.assert(fc.property(fc.array(fc.oneof({ arbitrary: word, weight: 9 }, fc.string()), { size: 'medium' }), check), {
    seed: 1,
    numRuns: 1000,
  });
});

import { readUnitSpec } from '#src/ada/package-spec.js';
import { readSourceFacts } from '#src/ada/source-facts.js';
import { tokenize } from '#src/ada/tokens.js';

test('a unit needs all that it names, and its specification sees all but the limited', () => {
  const source = `with Ada.Text_IO, B; use B; pragma Elaborate (B); limited with C; private with D; limited private with E;
    private generic with function F return Integer; package P.Q is end P.Q;`;
  expect(readSourceFacts(source).withs).toEqual(['ada.text_io', 'b', 'c', 'd', 'e']);
  expect(readUnitSpec(tokenize(source))).toMatchObject({
    withs: ['Ada.Text_IO', 'B', 'D'],
    uses: ['B'],
    declaration: { name: 'P.Q', formals: ['F'] },
  });
});

import fc from 'fast-check';
import { aspectsOf } from '#src/ada/aspects.js';
import { readLocalDeclarations } from '#src/ada/package-spec.js';
import { Scopes } from '#src/ada/scopes.js';
import { tokenize } from '#src/ada/tokens.js';
import { codeText, linesOf } from '#src/harness/code.js';
import { componentsOf, Types } from '#src/harness/values/description.js';
import { ValueCode } from '#src/harness/values/value-code.js';
import { diffWorkspace } from '../drivers/diff/support/diff-test.js';
import { traceTest } from '../drivers/trace/support.js';
import { TestWorkspace } from '../support/workspace.js';

function describeIn(text, name) {
  const types = new Types(new Scopes([], () => undefined));
  return { types, type: types.describe(name, { name: '', declaration: readLocalDeclarations(tokenize(text)) }) };
}

test('a record has every component of every variant, whatever stands between them', () => {
  const layout = fc.letrec((tie) => ({
    list: fc.array(
      fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom('one', 'two', 'pragma'),
        fc.array(tie('list'), { minLength: 1, maxLength: 2 }),
      ),
      { maxLength: 3 },
    ),
  })).list;
  const check = (items) => {
    const names = [];
    const fresh = () => names[names.push(`C${names.length}`) - 1];
    const write = (item) => {
      if (item === 'one') return `${fresh()} : String (1 .. F (2)) := (others => ';');`;
      if (item === 'two') return `${fresh()}, ${fresh()} : aliased Integer range 1 .. 2 with Atomic;`;
      if (item === 'pragma') return 'pragma Page; null;';
      return `case D is ${item.map((list) => `when 1 | 2 => null; ${list.map(write).join(' ')}`).join(' ')} end case;`;
    };
    const { type } = describeIn(
      `type R (D : Natural) is record null; ${items.map(write).join(' ')} end record with Pack;`,
      'R',
    );
    expect(
      componentsOf(type)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(['D', ...names].sort());
  };
  fc.assert(fc.property(layout, check), { seed: 1, numRuns: 300 });
});

test('any text can be described, and its code written', () => {
  const word = fc.constantFrom(
    ...'type subtype T U is new array of record end case when null private with range <> ( ) ; , : => := Predicate Integer limited'.split(
      ' ',
    ),
  );
  const check = (words) => {
    const { types, type } = describeIn(`type T is ${words.join(' ')}`, 'T');
    const values = new ValueCode(types, () => undefined);
    if (values.obstacleTo(type) === undefined) values.maker(type);
    expect(codeText(linesOf(values.declarations))).toContain('Nx_V');
  };
  fc.assert(fc.property(fc.array(word, { size: 'medium' }), check), { seed: 1, numRuns: 1000 });
});

test('the aspects of a type are not those of its components, nor its extension', () => {
  const text = 'type T is new U with record A : Integer with Atomic; end record with Predicate => F (T.A, 1), Pack;';
  const [declaration] = readLocalDeclarations(tokenize(text)).members;
  expect([...aspectsOf(declaration)]).toEqual([
    ['predicate', 'F (T.A, 1)'],
    ['pack', ''],
  ]);
});

test('diff sees bounds, tagged components, what a precondition admits and what only a long walk reaches', async () => {
  const side = (name, isWrong) => ({
    [`${name.toLowerCase()}.ads`]: `with Places; package ${name} is
      type Hit is record Where : Places.Point; end record;
      type Counter is private;
      function Find (X : Integer) return Hit is (Where => (X => ${isWrong ? 0 : 'X'}));
      function Copy (S : String) return String is (${isWrong ? "S'Range" : "1 .. S'Length"} => 'x');
      function Long (S : String) return Boolean is (${isWrong ? "S'Length > 5" : 'False'})
        with Pre => (for all C of S => C in '0' .. '9');
      function Zero return Counter;
      function Up (C : Counter) return Counter;
      function Value (C : Counter) return Natural;
    private
      type Counter is new Natural;
      function Zero return Counter is (0);
      function Up (C : Counter) return Counter is (C + 1);
      function Value (C : Counter) return Natural is (Natural (C) ${isWrong ? 'mod 24' : ''});
    end ${name};`,
  });
  const places = { 'places.ads': 'package Places is type Point is tagged record X : Integer; end record; end Places;' };
  const settings = { subject: 'A', reference: 'B', oracle: 'run', samples: 500, generate: { iterations: 1 } };
  const { t } = await diffWorkspace(settings, { ...places, ...side('A', true), ...side('B', false) }).run();
  const programs = t.tables[0].rows.map(({ cells }) => cells[1].replace(/ .*/, ''));
  expect([...new Set(programs)].sort()).toEqual(['Copy', 'Find', 'Long', 'Value']);
});

test('property makes the inputs that have no generator, and trace goes on after an intended exception', async () => {
  const sources = {
    'p.ads': `package P is Bad : exception; procedure Refuse; procedure Later;
      type Pair is record Name : String (1 .. 2); Weight : Float; end record;
      function Is_Heavy (X : Pair) return Boolean is (X.Weight > 0.0 and X.Weight < 1.0E20); end P;`,
    'p.adb': `package body P is procedure Refuse is begin raise Bad; end; procedure Later is null; end P;`,
  };
  const late = {
    'p.ads': 'package P is procedure Submit; end P;',
    'p.adb': `package body P is task type Job; task body Job is begin delay 0.02; raise Program_Error; end;
      type Job_Access is access Job; Last : Job_Access; procedure Submit is begin Last := new Job; end; end P;`,
  };
  const model =
    'driver: property\nwith: [P]\ninput: {X: Pair}\nproperties: {heavy: X.Weight > 0.0}\nrun: Is_Heavy (X)\nexpect: heavy\n';
  const traces = { t: 'Refuse; Later' };
  const results = await new TestWorkspace({
    ...traceTest('model', model, sources),
    ...traceTest('meant', { with: ['P'], traces, raises: { Refuse: ['Bad'] } }, sources),
    ...traceTest('other', { with: ['P'], traces, raises: { Later: ['Bad'] } }, sources),
    ...traceTest('late', { with: ['P'], traces: { t: 'Submit' } }, late),
  }).run();
  expect(results).toMatchObject({
    model: { status: 'FAIL', output: expect.stringMatching(/X = \(Name => .*, Weight => [\d.]+E\+[23]\d\)/) },
    meant: { status: 'PASS' },
    other: { status: 'FAIL', counts: { failed: 1 } },
    late: { status: 'FAIL', output: expect.stringContaining('PROGRAM_ERROR') },
  });
});

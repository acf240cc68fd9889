import { logOf, runDiff } from './support/diff-test.js';
import { packages } from './support/packages.js';
import { TestWorkspace } from '../../support/workspace.js';

const shrunk = ({ tables }) => tables[0].rows.map(({ cells }) => cells.slice(1, 3).join(' with '));

test('the solver sees nested packages, renamed operators, accented names and the checks that -gnatp drops', async () => {
  const spec = (name, k, subtype, remainder) => `\ufeffwith Base; package ${name} is
    package Inner is function F (X : Integer) return Integer is (if X = 77_777 then ${k} else 0); end Inner;
    package Model with Ghost is function G return Integer is (${k}); end Model;
    generic function Template return Integer;
    type Heir is new Base.T;
    function Café (X : Integer) return Integer is (${k});
    function Checked (X : Integer) return ${subtype} is (if X = -77_777 then X else 0);
    function Rest (A, B : Integer) return Integer ${remainder};
  end;`;
  const body = (name) => `package body ${name} is function Template return Integer is (0); end;`;
  const workspace = new TestWorkspace(
    {
      'lib/lib.gpr':
        'project Lib is package Compiler is for Default_Switches ("Ada") use ("-gnatp"); end Compiler; end Lib;',
      'lib/base.ads': 'package Base is type T is range 0 .. 9; function Same (X : T) return T is (X); end;',
      'lib/left.ads': spec('Left', 1, 'Natural', 'renames "rem"'),
      'lib/right.ads': spec('Right', 2, 'Integer', 'is (A rem B) with Pre => B /= 0'),
      'lib/left.adb': body('Left'),
      'lib/right.adb': body('Right'),
      'tests/t/test.yaml':
        'driver: diff\nsubject: Left\nreference: Right\ngenerate: {iterations: 0}\nprograms: [Inner.F (1)]',
    },
    { libraries: { lib: { project: 'lib/lib.gpr' } } },
  );
  const { t } = await workspace.run();
  expect(shrunk(t)).toEqual([
    'Inner.F (X) with X = 77777',
    'Café (X) with X = 0',
    'Checked (X) with X = -77777',
    'Rest (A, B) with A = 0, B = 0',
  ]);
  expect(logOf(workspace, 't').at(-1)).toMatchObject({ program: 'Inner.F (1)', result: 'agree' });
  expect(t.notes).toEqual([expect.stringMatching(/^Not compared.*: Template, those that Heir inherits\.$/)]);
});

describe('samples', () => {
  const hidden = (side) => `package Hidden is
      type T is private;
      function Plain (X : Integer) return T;
      function Other (X : Integer) return T;
      function Value (X : T) return Integer;
    private
      type T is new Integer;
      function Plain (X : Integer) return T is (T (X));
      function Other (X : Integer) return T is (${side});
      function Value (X : T) return Integer is (Integer (X));
    end Hidden;`;
  const sources = packages(
    {
      'function Near (X : Boolean) return Real': ["is (Real'Succ (1.0))", 'is (1.0)'],
      'function Step (X : Boolean) return Tenths': ['is (0.0625)', 'is (0.125)'],
      'function Part (X : Boolean) return Pair': ["is (1, Float'Succ (1.0))", 'is (1, 1.0)'],
      'function Same (X : Integer) return Pair': ['is (X, 0.1)', 'is (X, 0.1)'],
      'function Link (X : Integer) return Node': ["is (Next => new Integer'(X))", "is (Next => new Integer'(0))"],
      'procedure Fill (S : out String)': ["is begin S := (others => 'a'); end", "is begin S := (others => '<'); end"],
      'procedure Lock (L : in out Locked)': ['is begin null; end', 'is begin null; end'],
    },
    `type Real is digits 6; type Tenths is delta 0.1 range 0.0 .. 9.0; type Pair is record N : Integer; F : Float; end record;
     type Pointer is access Integer; type Node is record Next : Pointer; end record; type Locked is limited null record; HIDDEN`,
  );
  sources['left.ads'] = sources['left.ads'].replace('HIDDEN', hidden(1));
  sources['right.ads'] = sources['right.ads'].replace('HIDDEN', hidden(2));
  let result;
  beforeAll(async () => {
    result = await runDiff({ oracle: 'run', samples: 20, allow: ['unsupported'] }, sources);
  });

  test.each(['Near (X)', 'Step (X)', 'Part (X)'])("tell apart the results of %s, which have one 'Image", (program) => {
    const { subject, reference } = result.records[program].difference;
    expect(subject).not.toBe(reference);
    expect(result.records['Same (X)'].result).toBe('agree on samples');
  });

  test('look into every private result, and give an out parameter its bounds', () => {
    expect(shrunk(result)).toEqual(
      expect.arrayContaining([
        'Hidden.Value (Hidden.Other (X)) with X = 0',
        "Fill (S) with S = (1 => Character'Val (0))",
      ]),
    );
  });

  test('say nothing of what an access value leads to, or of a limited type, and the summary admits it', () => {
    expect(result.records.Link.reason).toBe('no operation took its node apart');
    expect(result.records.Lock).toMatchObject({ result: 'untested', reason: 'the limited type Left.Locked' });
    expect(result.notes).toContain('Allowed with no verdict: Link.');
  });
});

test('a call sees the state that the earlier calls of its program left', async () => {
  const sources = packages(
    {
      'procedure Add (X : Unsigned_8)': ['is begin Total := Total + X; end', 'is begin Total := Total + 2 * X; end'],
      'function Sum return Unsigned_8': ['is (Total)', 'is (Total)'],
      // The cache is wrong from its second use on.
      'function Square (X : Unsigned_8) return Unsigned_8': [
        'is begin if Cache = 0 then Cache := X * X; end if; return Cache; end',
        'is (X * X)',
      ],
    },
    'Total, Cache : Unsigned_8 := 0;',
  );
  expect(shrunk(await runDiff({ allow: ['unsupported'], samples: 20 }, sources)).sort()).toEqual([
    '(let T = Add (X) in Sum) with X = 1',
    '(let T = Square (X) in Square (X2)) with X = 1, X2 = 0',
  ]);
});

test('"allow" does not pass a test that compared nothing', async () => {
  const sources = {
    'left.ads': 'package Left is function F return Integer is (1); end;',
    'right.ads': 'package Right is function F return Boolean is (True); end;',
  };
  expect(await runDiff({ oracle: 'run', allow: ['unsupported'] }, sources)).toMatchObject({
    status: 'FAIL',
    message: expect.stringContaining('nothing was compared'),
  });
});

test('calls that a model rightly rejects do not use up the checks of those that overflow', async () => {
  const sources = {
    ...packages({ 'function Ratio (A, B : Integer) return Integer': ['is (A / B) with Pre => B /= 0', 'is (0)'] }),
    'm.mlw':
      'module M use int.Int use int.ComputerDivision let ratio (a b: int) : int requires { b <> 0 } = div a b end',
  };
  const { records } = await runDiff({ reference: { why3: 'm.mlw', module: 'M' } }, sources);
  expect(records['Ratio (A, B)'].difference.inputs).toBe('A = -2147483648, B = -1');
});

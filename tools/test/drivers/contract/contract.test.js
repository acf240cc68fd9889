import { execa } from 'execa';
import { TestWorkspace } from '../../support/workspace.js';
import { contractTest, verdictsOf } from './support.js';

const TYPES = `with Ada.Streams; use Ada.Streams; with Ada.Strings.Unbounded; use Ada.Strings.Unbounded;
package P is
  type Colour is (Red, Green, Blue);
  subtype Warm is Colour with Static_Predicate => Warm in Red | Blue;
  subtype Round is Natural with Dynamic_Predicate => Round mod 1000 = 0;
  type Volt is delta 0.25 range -10.0 .. 10.0 with Small => 0.25;
  type Grid is array (Positive range <>, Colour range <>) of Integer range 0 .. 9;
  subtype Four is Stream_Element_Array (0 .. 3);
  type Shape (Kind : Colour := Red) is record
    case Kind is when Red => Level : Volt; when others => Bytes : Four; end case;
  end record;
  type Buffer (Size : Natural) is record Data : String (1 .. Size); Last : Natural; end record
    with Dynamic_Predicate => Buffer.Last <= Buffer.Size;
  type Base is tagged record Share : Float range 0.0 .. 1.0; end record;
  type Named is new Base with record Tint : Warm; Name : Unbounded_String; end record;
  type Span is record First, Last : Integer; end record;
  Bad : exception;

  function Variant (X : Shape) return Boolean is (X.Kind /= Blue or else X.Bytes (2) < 200) with Post => Variant'Result;
  function Extension (X : Named) return Boolean is (Length (X.Name) < 2 or X.Tint = Red) with Post => Extension'Result;
  function Middle (A, B : Float) return Float is ((A + B) / 2.0) with Pre => A <= B, Post => Middle'Result in A .. B;
  function Twice (A : Volt) return Volt is (A + A) with Pre => A > 1.0;
  function Head (S : String) return Character is (S (1)) with Pre => S'Length > 0;
  function After (S : String) return Integer is (S'Last + 1);
  function Small (G : Grid) return Boolean is (G'Length (1) < 2 or G'Length (2) < 2) with Post => Small'Result;
  function Magic (X : Integer) return Integer is (if X = 123_456 then 1 / (X - 123_456) else 0);
  function Unset (X : Boolean) return Natural;

  function Share_Of (X : Base'Class) return Float is (X.Share) with Post => Share_Of'Result in 0.0 .. 1.0;
  function Gap (A, B : Integer; C : Round) return Integer is (B - A + C mod 1000)
    with Pre => A in 700_000 - 9 .. 700_000 and then B = A + 77, Post => Gap'Result = 77;
  function Code (S : String) return Natural is (S'Length)
    with Pre => S'Length = 20 and (for all C of S => C in '0' .. '9' | 'x');
  function Last_Of (B : Buffer) return Character is (if B.Last > 0 then B.Data (B.Last) else ' ');
  procedure Pad (Into : out Stream_Element_Array; From : Wide_String)
    with Pre => Into'First = 0 and then Into'Length = From'Length + 400;
  function Width (S : Span) return Integer is (S.Last - S.First)
    with Pre => S.First in -9_999 .. -9_000 and then S.Last = S.First + 7, Post => Width'Result = 7;
  procedure Bump (N : not null access Natural);
  function Parse (S : String) return Natural is (if S = "" then raise Bad else 1);
end P;`;
const TYPES_BODY = `package body P is
  procedure Bump (N : not null access Natural) is begin N.all := N.all / 2; end;
  function Unset (X : Boolean) return Natural is N : Natural; begin if X then N := 1; end if; return N + 1; end;
  procedure Pad (Into : out Stream_Element_Array; From : Wide_String) is begin Into (399) := 0; end;
end P;`;

describe('values from types and preconditions', () => {
  let result;
  beforeAll(async () => {
    const files = contractTest('t', { raises: { Parse: ['Bad'] } }, { 'p.ads': TYPES, 'p.adb': TYPES_BODY });
    ({ t: result } = await new TestWorkspace(files).run());
  });

  test('find each fault, meet each precondition, and raise no false alarm', () => {
    expect(verdictsOf(result)).toEqual({
      failed: ['Variant', 'Extension', 'Middle', 'Twice', 'Head', 'After', 'Small', 'Magic', 'Unset'],
      passed: ['Share_Of', 'Gap', 'Code', 'Last_Of', 'Pad', 'Width', 'Bump', 'Parse'],
    });
    expect(result).toMatchObject({ status: 'FAIL', counts: { operations: 17, passed: 8, failed: 9, untested: 0 } });
  });

  test.each([
    'P.Variant (X => (Kind => Blue, Bytes => (0 .. 3 => 200)))',
    "broke: Middle'Result in A .. B",
    'P.Twice (A => 5.25)',
    "P.Head (S => (2 => Character'Val (0)))",
    'P.Small (G => (1 .. 2 => (Red .. Green => 0)))',
  ])('shrink, and are shown as Ada: %s', (text) => {
    expect(result.output.replace(/broke: .*Post => (Middle.*);/, 'broke: $1')).toContain(text);
  });
});

const RING = {
  'ring.ads': `pragma Assertion_Policy (Ignore);
  generic type Item is private; Size : Positive;
  package Ring is
    type Queue is limited private;
    function Length (Q : Queue) return Natural;
    function Last (Q : Queue) return Item with Pre => Length (Q) > 0;
    procedure Push (Q : in out Queue; V : Item) with Pre => Length (Q) < Size, Post => Last (Q) = V;
    procedure Pop (Q : in out Queue) with Pre => Length (Q) > 0;
    function Is_Full (Q : Queue) return Boolean with Post => Is_Full'Result = (Length (Q) = Size);
  private
    type Slots is array (0 .. Size - 1) of Item;
    type Queue is record Items : Slots; Head, Count : Natural := 0; end record;
  end Ring;`,
  'ring.adb': `package body Ring is
    function Length (Q : Queue) return Natural is (Q.Count);
    function Last (Q : Queue) return Item is (Q.Items ((Q.Head + Q.Count - 1) mod Size));
    procedure Push (Q : in out Queue; V : Item) is
    begin Q.Items ((Q.Head + Q.Count) mod Size) := V; Q.Count := Q.Count + 1; end;
    procedure Pop (Q : in out Queue) is
      Old : Item renames Q.Items (Q.Head);
    begin Q.Head := Q.Head + 1; Q.Count := Q.Count - 1; end;
    function Is_Full (Q : Queue) return Boolean is (False);
  end Ring;`,
};

test('walks fill and wrap an instance whose generic turns its contracts off, and a failure runs by itself', async () => {
  const settings = { with: ['Ring'], declare: 'package R is new Ring (Integer, 16);', subject: 'R' };
  const workspace = new TestWorkspace(contractTest('t', settings, RING));
  const { t } = await workspace.run();
  expect(verdictsOf(t)).toEqual({ passed: ['Length', 'Last', 'Push'], failed: ['Pop', 'Is_Full'] });
  expect(t.output).toMatch(/for Turn in 1 \.\. 16 loop\s+R.Push \(Q => Queue_1, V => 0\);\s+end loop;\s+.*R.Is_Full/);

  const { all } = await workspace.command('nx-ada', ['case', 't', 'Is_Full', '-o', 'case']);
  const { stderr } = await execa(workspace.path(/ run (\S+)/.exec(all)[1]), { reject: false });
  expect(stderr).toContain('failed postcondition from ring.ads:9');
});

test('package state is walked, and a failure is tried first on the next run', async () => {
  const sources = {
    'p.ads': "package P is procedure Up; function Get return Natural with Post => Get'Result < 40; end P;",
    'p.adb': `package body P is N : Natural := 0;
      procedure Up is begin N := N + 1; end; function Get return Natural is (N); end P;`,
  };
  const workspace = new TestWorkspace(contractTest('t', {}, sources));
  expect((await workspace.run()).t.output).toContain('for Turn in 1 .. 40 loop');
  workspace.write(contractTest('t', { steps: 2, samples: 5 }, sources));
  expect(verdictsOf((await workspace.run()).t)).toEqual({ passed: ['Up'], failed: ['Get'] });
});

test('a subprogram that was never really called is untested, until a generator or a permission is given', async () => {
  const sources = {
    'p.ads': `package P is
      subtype Key is Integer;
      function Is_Odd (X : Integer) return Boolean is (X mod 2 = 1);
      function Rare (X : Key) return Key is (X) with Pre => X / 1001 = 1001 and X mod 977 = 13;
      function Blank (S : String) return Natural is (0) with Pre => (for all I in S'Range => S (I) /= S (I));
      procedure Visit (Action : access procedure) is null;
    end P;`,
  };
  const few = { samples: 50 };
  const { strict, allowed } = await new TestWorkspace({
    ...contractTest('strict', few, sources),
    ...contractTest('allowed', { ...few, allow: ['untested'], generators: { Key: '1_002_415' } }, sources),
  }).run();
  expect(strict).toMatchObject({ status: 'FAIL', counts: { passed: 1, failed: 0, untested: 3 } });
  expect(strict.output).toMatch(/Rare is untested: none of \d+ samples.*\nBlank is untested: only empty arrays/);
  expect(allowed).toMatchObject({ status: 'PASS', notes: ['Allowed untested: Blank, Visit.'] });
});

test('code that could change a file is not called without permission, and wrong keys are errors', async () => {
  const sources = {
    'p.ads': 'package P is function Twice (X : Boolean) return Boolean is (X); procedure Make; end P;',
    'p.adb': `with Ada.Directories; package body P is
      procedure Make is begin Ada.Directories.Create_Path ("made"); end; end P;`,
  };
  const results = await new TestWorkspace({
    ...contractTest('effects', {}, sources),
    ...contractTest('subject', { subject: 'Q' }, sources),
    ...contractTest('operations', { operations: ['Twise'] }, sources),
    ...contractTest('generators', { generators: { Key: '1' } }, sources),
    ...contractTest('raises', { raises: ['Ada.Assertions.Assertion_Error'] }, sources),
  }).run();
  const error = (text) => ({ status: 'ERROR', message: expect.stringContaining(text) });
  expect(results).toMatchObject({
    effects: error('The code uses ada__directories__create_path'),
    subject: error('subject: there is no package Q'),
    operations: error('did you mean Twice?'),
    generators: error('generators.Key: no parameter'),
    raises: error('raises'),
  });
});

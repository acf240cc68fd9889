import { Random } from '#src/harness/inputs/random.js';

/** What can be edited in a package, and the choices. The first ones give a package whose checks are all proved, but only just. */
const KNOBS = {
  comment: ['', '-- a\n', '-- a\n-- b\n\n'],
  // These shift the serial numbers and the numbers of checks in all that follows.
  filler: [
    '',
    'type Pad is array (1 .. 2) of Integer range 1 .. 3; Note : constant String := "ab";\n',
    'S1b : constant := 1;\n',
  ],
  type: ['0 .. 100', '0 .. 99', '0 .. 101', '-1 .. 100'],
  constant: ['1', '2', '0'],
  contract: ['Y in 2 .. 102', 'Y in 0 .. 103', 'Y in 3 .. 102', 'Y in 2 .. 101'],
  callee: ["Step'Result in 0 .. X", "Step'Result in 0 .. X + 1", "Step'Result <= X", 'True'],
  generic: ['A + 1', 'A + 2', 'A - 1', 'A * 3'],
  actual: ['0', '1', '-1'],
  body: ['+', '-', '*', '/'],
  index: ['1', '2', '3'],
  // The first is safe to divide by. The second is zero.
  names: [
    ['T8b', 'T9b'],
    ['T9b', 'T8b'],
    ['S21b', 'L_1'],
    ['B_2', 'S21b'],
    ['E8b', 'M23b'],
    ['First_2', 'Pow2'],
  ],
  divisor: [0, 1],
  session: ['none', 'recorded', 'forged'],
};

const SWITCHES = [['--steps=200'], ['--steps=100', '--proof=per_path'], ['--steps=200', '--no-loop-unrolling']];

function sourcesOf(name, choices) {
  const is = (knob) => KNOBS[knob][choices[knob] ?? 0];
  const [safe, zero] = is('names');
  return {
    spec: `${is('comment')}package ${name} is
${is('filler')}subtype Small is Integer range ${is('type')};
subtype Wide is Integer range 0 .. 101;
K : constant Integer := ${is('constant')};
function Step (X : Small) return Integer with Import, Global => null, Post => ${is('callee')};
generic Base : Integer; package Gen is function Up (A : Integer) return Integer is (${is('generic')} + Base) with Pre => A in 0 .. 100; end Gen;
procedure Work (X : Small; Y : out Integer) with Post => ${is('contract')};
end ${name};
`,
    body: `package body ${name} is
package Inst is new Gen (${is('actual')});
procedure Work (X : Small; Y : out Integer) is
${safe} : constant Integer := X - X + 1;
${zero} : constant Integer := X - X;
A : array (1 .. 2) of Integer := (Step (X), K);
I : constant Integer := ${zero} + ${is('index')};
W : Wide;
begin
W := Inst.Up (A (I));
for J in 1 .. 2 loop A (J) := W ${is('body')} K; end loop;
Y := A (1) / ${is('names')[is('divisor')]};
end Work;
end ${name};
`,
  };
}

/**
 * Successive states of one unit of many packages. Each state but the first has one edit in every package, so that one
 * proof tries many edits. Edits tend to undo earlier ones, since only a proved state is of any use to reuse.
 */
export function* randomStates(seed, packageCount, roundCount) {
  const random = new Random('edits', seed);
  const pick = (items) => items[random.below(items.length)];
  const packages = Array.from({ length: packageCount }, () => ({}));
  const edit = (choices) => {
    const edited = Object.keys(choices).filter((knob) => choices[knob] > 0);
    const undoes = pick([0, 1, 2]) < edited.length;
    const knob = pick(undoes ? edited : Object.keys(KNOBS));
    choices[knob] = undoes ? 0 : pick([...KNOBS[knob].keys()].filter((index) => index !== (choices[knob] ?? 0)));
    return knob;
  };
  for (let round = 0; round <= roundCount; round++) {
    const edits = round === 0 ? [] : packages.map(edit);
    const parts = packages.map((choices, index) => sourcesOf(`P${index}`, choices));
    const all = (part) => parts.map((each) => each[part]).join('');
    yield {
      edits: round > 1 && round % 5 < 2 ? [...edits, 'switches'] : edits,
      switches: round > 0 && round % 5 === 0 ? SWITCHES[1 + ((round / 5) % 2)] : SWITCHES[0],
      sessions: packages.map(({ session = 0 }) => KNOBS.session[session]),
      files: {
        'lib/u.ads': `package U with SPARK_Mode is\n${all('spec')}end U;\n`,
        'lib/u.adb': `package body U with SPARK_Mode is\n${all('body')}end U;\n`,
      },
    };
  }
}

import { Random } from '#src/harness/inputs/random.js';

const TYPES = `with Interfaces; use Interfaces;
package Kinds is
   type Small is range -5 .. 100;
   type Mod_7 is mod 7;
   type Mod_32 is mod 2 ** 5;
   type Colour is (Red, Green, Blue);
   type Pair is record Left : Integer; Right : Boolean; end record;
   Table : constant array (Colour) of Integer := (-7, 0, 90_000);
   Oops : exception;
   generic
      type T is range <>;
   function Twice (X : T) return T;
   procedure Swap (A, B : in out Integer);
end Kinds;
`;
const TYPES_BODY = `package body Kinds is
   function Twice (X : T) return T is (X + X);
   procedure Swap (A, B : in out Integer) is C : constant Integer := A; begin A := B; B := C; end;
end Kinds;
`;

const SIGNED = ['Integer', 'Natural', 'Small', 'Long_Long_Integer', 'Integer_8'];
const SHIFTABLE = ['Unsigned_8', 'Unsigned_64'];
const MODULAR = [...SHIFTABLE, 'Mod_7', 'Mod_32'];
const NUMBERS = [...SIGNED, ...MODULAR];
const ALL = [...NUMBERS, 'Boolean', 'Colour'];

/** Writes functions at random. Every expression holds a variable, so none is refused as a static error. */
class Writer {
  earlier = [];

  constructor(random) {
    this.random = random;
  }

  pick(...items) {
    return this.random.pick(items);
  }

  variable(type) {
    const own = this.variables.filter((variable) => variable.type === type);
    if (own.length > 0) return this.pick(...own).name;
    const { name, type: from } = this.pick(...this.variables);
    const position = `Long_Long_Long_Integer'(${from}'Pos (${name}))`;
    return `${type}'Val (${position} mod ${type === 'Boolean' ? 2 : this.pick(3, 3, 3, 3, 6)})`;
  }

  operand(type, depth) {
    return this.random.below(2) ? String(this.pick(1, 2, 3, 4, 5)) : this.expression(type, depth);
  }

  expression(type, depth) {
    if (depth <= 0) return this.variable(type);
    const sub = (own = type) => this.expression(own, depth - 1 - this.random.below(2));
    const binary = (...operators) => `(${sub()} ${this.pick(...operators)} ${this.operand(type, depth - 1)})`;
    const callees = this.earlier.filter(({ result }) => result === type);
    const forms = [
      () => `${type}'Base'(if ${sub('Boolean')} then ${sub()} else ${sub()})`,
      () => `${type}'${this.pick('Min', 'Max')} (${sub()}, ${sub()})`,
      ...callees.slice(-1).map((callee) => () => `${callee.name} (${callee.parameters.map((p) => sub(p.type))})`),
    ];
    if (type === 'Colour') forms.push(() => `Colour'${this.pick('Succ', 'Pred')} (${sub()})`);
    if (type === 'Boolean') {
      const compared = this.pick(...ALL);
      const comparison = () => `(${sub(compared)} ${this.pick('<', '<=', '=', '/=', '>', '>=')} ${sub(compared)})`;
      const logical = () => `(${sub()} ${this.pick('and', 'or', 'xor', 'and then', 'or else')} ${sub()})`;
      forms.push(
        comparison,
        comparison,
        logical,
        () => `(not ${sub()})`,
        () => `(${sub(this.pick(...NUMBERS))} in 1 | 3 .. 5)`,
      );
    }
    if (NUMBERS.includes(type)) {
      forms.push(
        () => binary('+', '-', '*'),
        () => binary('+', '-'),
        () => binary('/', 'mod', 'rem'),
        () => `${type} (${sub(this.pick(...NUMBERS))})`,
        () => `(-${sub()})`,
      );
    }
    if (SIGNED.includes(type))
      forms.push(
        () => `(abs ${sub()})`,
        () => `(${sub()} ** ${this.pick(2, 3, 5)})`,
      );
    if (type === 'Integer')
      forms.push(
        () => `Double (${sub()})`,
        () => `Table (${sub('Colour')})`,
        () => `(${this.pick(2, 3)} ** Natural (${sub('Mod_32')}))`,
      );
    if (MODULAR.includes(type))
      forms.push(
        () => binary('and', 'or', 'xor'),
        () => `(not ${sub()})`,
      );
    if (SHIFTABLE.includes(type)) {
      const shift = this.pick('Shift_Left', 'Shift_Right', 'Shift_Right_Arithmetic', 'Rotate_Left', 'Rotate_Right');
      forms.push(...Array(2).fill(() => `${shift} (${sub()}, ${this.operand('Natural', depth - 1)})`));
    }
    return this.pick(...forms)();
  }

  statement(result, depth) {
    const condition = () => this.expression('Boolean', 1);
    const inner = () => this.statement(result, depth - 1);
    const assignment = () => `R := ${this.expression(result, 2)};`;
    if (depth <= 0) return assignment();
    return this.pick(
      assignment,
      () => `if ${condition()} then ${inner()} else ${inner()} end if;`,
      () =>
        `if ${condition()} then ${this.pick('return R;', 'return R;', 'raise Oops;', `pragma Assert (${condition()});`)} end if;`,
      () => `case Colour'(${this.variable('Colour')}) is when Red => ${inner()} when others => ${inner()} end case;`,
      () =>
        `for I in ${this.pick('', 'reverse')} 1 .. Integer (${this.variable('Mod_7')}) loop ${inner()} exit when ${condition()}; end loop;`,
      () => `while N > 0 and ${condition()} loop N := N - 1; ${inner()} end loop;`,
      () =>
        `P := (${this.expression('Integer', 1)}, ${condition()}); Swap (P.Left, M); if P.Right xor M > P.Left then ${inner()} end if;`,
    )();
  }

  package(name, profiles) {
    const [specs, bodies] = [[], []];
    for (const profile of profiles) {
      const { parameters, result } = profile;
      const head = `function ${profile.name} (${parameters.map((p) => `${p.name} : ${p.type}`).join('; ')}) return ${result}`;
      this.variables = parameters;
      const start = this.variable(result);
      const pre = `Pre => ${this.expression('Boolean', 1)} or else ${this.variable('Boolean')}`;
      const post = `Post => ${profile.name}'Result /= ${this.variable(result)} or else ${this.variable('Boolean')}`;
      this.variables = [...parameters, { name: 'R', type: result }];
      const statements = [this.statement(result, 2), this.statement(result, 1)].join('\n');
      specs.push(`${head}${this.pick('', '', ` with ${pre}`, ` with ${post}`)};`);
      bodies.push(
        `${head} is R : ${result} := ${start}; N, M : Integer := 3; P : Pair; begin\n${statements}\nreturn R; end;`,
      );
      this.earlier.push(profile);
    }
    const double = 'function Double is new Twice (Integer);';
    return {
      [`${name}.ads`]: `with Interfaces; use Interfaces; with Kinds; use Kinds;\npackage ${name} is\n${double}\n${specs.join('\n')}\nend;\n`,
      [`${name}.adb`]: `pragma Warnings (Off);\npackage body ${name} is\n${bodies.join('\n')}\nend;\n`,
    };
  }
}

/** The sources of packages Left and Right, with `count` functions of the same profiles and different bodies. */
export function randomPackages(seed, count) {
  const random = new Random(seed, 'packages');
  const profiles = Array.from({ length: count }, (_, index) => {
    const result = ALL[index % ALL.length];
    const types = [result, random.pick([result, ...ALL]), random.pick(ALL)].slice(0, 2 + random.below(2));
    return {
      name: `F${index}`,
      result,
      parameters: types.map((type, position) => ({ name: ['R_1', 'R_2', 'R_3'][position], type })),
    };
  });
  return {
    'kinds.ads': TYPES,
    'kinds.adb': TYPES_BODY,
    ...new Writer(random).package('left', profiles),
    ...new Writer(random).package('right', profiles),
  };
}

import { VALUES_CONTEXT } from '../../../harness/values/value-code.js';
import { isDiscrete, isHidden, isTransparent, type AdaType } from '../../../harness/values/description.js';
import type { Code } from '../../../harness/code.js';
import type { HarnessProgram } from '../../../harness/harness.js';
import { around, INPUT_CONTEXT, START_CHOICES } from '../../../harness/inputs/input-code.js';
import { callBlock } from '../operations/call-code.js';
import { inputsOf, outputOf, type Callable } from '../operations/callables.js';
import { recipeCode } from './recipes.js';
import type { HarnessTable } from './table.js';

/** The first number of a case. The second is the number of a type, but for `call`, which goes on with `Nx_Calls`. */
export const REQUEST = { call: 1, describe: 2, generate: 3, compare: 4 } as const;
/** Where a value that is not discrete is read, this stands for its generator, and a callable's number for its output. */
export const FROM_GENERATOR = 0;
/** What the values of an answer begin with. `step` is a value of its own, which comes before those of each call. */
export const DIFF_MARKS = { said: '>', bytes: '~', step: '|' } as const;
const MAX_LITERALS = 1024;

/** `bounds` is the type or, as a predicate forbids 'First, its base. */
function discreteCode({ text: type }: AdaType, n: number, bounds: string): Code {
  const put = (value: string): string =>
    `Nx_Harness.Put ("${DIFF_MARKS.said}" & Nx_Harness.Number'Image (${type}'Pos (${value})));`;
  return [
    `subtype Nx_Type_${n} is ${type}'Base;`,
    `function Nx_Get_${n} return ${type}'Base is (${type}'Val (Nx_Harness.Next));`,
    `procedure Nx_Put_${n} (X : ${type}'Base) is begin ${put('X')} end;`,
    `procedure Nx_Describe_${n} is begin ${put(`${bounds}'First`)} ${put(`${bounds}'Last`)}`,
    `   if ${type}'Pos (${type}'Base'First) = 0 and ${type}'Pos (${type}'Base'Last) < ${MAX_LITERALS} then`,
    `      for X in ${type}'Base loop Nx_Harness.Put ("${DIFF_MARKS.said}" & X'Image); end loop;`,
    '   end if;',
    'end;',
    `procedure Nx_Compare_${n} is null;`,
    `procedure Nx_Generate_${n} is null;`,
  ];
}

/** A predefined type is the same on both sides, and a hidden one is not looked at. */
const comparedByImage = (type: AdaType): boolean => type.root.includes('.') && !isHidden(type);

function putWithBytes({ text: type }: AdaType, n: number, image: string): Code {
  return [
    `procedure Nx_Put_${n} (X : ${type}) is`,
    `   Image : constant String := ${image};`,
    'begin',
    `   Nx_Harness.Put ("${DIFF_MARKS.said}" & Image);`,
    "   if (for some C of Image => C = '.') then declare",
    '      Stream : aliased Ada.Streams.Storage.Unbounded.Stream_Type;',
    `   begin ${type}'Write (Stream'Access, X);`,
    '      declare Bytes : String (1 .. Natural (Stream.Element_Count));',
    `      begin String'Read (Stream'Access, Bytes); Nx_Harness.Put ("${DIFF_MARKS.bytes}" & Bytes); end;`,
    '   end; end if;',
    'end;',
  ];
}

function compositeCode(table: HarnessTable, type: AdaType, n: number): Code {
  const generator = table.generatorOf(type);
  const { values } = table;
  const isDerived = table.isDerived(type);
  const imageOf = (of: AdaType, value: string): string =>
    isTransparent(of) ? `${values.shower(of)} (${value})` : `${value}'Image`;
  const dimensions = type.shape.kind === 'array' ? type.shape.indexes : [];
  const sameBounds = dimensions.map(
    (_, at) =>
      ` and then (Nx_A'Length (${at + 1}) = 0 or else Nx_A'First (${at + 1})'Image = Nx_B'First (${at + 1})'Image)`,
  );
  const makers = table.callables.filter((callable) => outputOf(callable).root === type.root);
  return [
    `subtype Nx_Type_${n} is ${type.text};`,
    `function Nx_Get_${n} return ${type.text} is`,
    'begin',
    '   case Nx_Harness.Next is',
    generator
      ? [
          `      when ${FROM_GENERATOR} => ${START_CHOICES} declare use ${table.homeOf(type)}; begin`,
          around('return ', generator, '; end;'),
        ]
      : [],
    isDerived
      ? [
          `      when ${FROM_GENERATOR} => ${START_CHOICES} begin`,
          recipeCode(table, type, (_, value) => `return ${value};`),
          // It was made for a parameter of another subtype.
          'exception when Constraint_Error | Ada.Assertions.Assertion_Error => raise Arbitrary.Retry; end;',
        ]
      : [],
    makers.map((maker) => `      when ${table.numberOf(maker)} => return Nx_Call_${table.numberOf(maker)};`),
    '      when others => return raise Program_Error;',
    '   end case;',
    'end;',
    {
      oneOf: [
        ...(comparedByImage(type) ? [putWithBytes(type, n, imageOf(type, 'X'))] : []),
        `procedure Nx_Put_${n} (X : ${type.text}) is begin Nx_Harness.Put ("${DIFF_MARKS.said}" & ${imageOf(type, 'X')}); end;`,
        `procedure Nx_Put_${n} (X : ${type.text}) is null;`,
      ],
    },
    `procedure Nx_Describe_${n} is null;`,
    `procedure Nx_Generate_${n} is begin`,
    isDerived
      ? [
          `if Nx_Harness.Next = ${FROM_GENERATOR} then ${START_CHOICES} end if;`,
          recipeCode(
            table,
            type,
            (made, value) => `Nx_Harness.Put ("${DIFF_MARKS.said}" & ${values.shower(made)} (${value}));`,
          ),
        ]
      : `Nx_Put_${n} (Nx_Get_${n});`,
    'end;',
    `procedure Nx_Compare_${n} is`,
    `   use type ${type.text};`,
    '   Nx_Before_A : constant Boolean := Nx_Calls;',
    `   Nx_A : constant ${type.text} := Nx_Get_${n};`,
    '   Nx_Before_B : constant Boolean := Nx_Calls;',
    `   Nx_B : constant ${type.text} := Nx_Get_${n};`,
    // Not a number is not equal to itself.
    `begin Nx_Harness.Put (if Nx_A = Nx_B${sameBounds.join('')} then "${DIFF_MARKS.said}TRUE" elsif Nx_A /= Nx_A and Nx_B /= Nx_B then "${DIFF_MARKS.said}NAN" else "${DIFF_MARKS.said}FALSE"); end;`,
  ];
}

function typeCode(table: HarnessTable, type: AdaType): Code {
  const n = table.numberOf(type);
  const discrete = [discreteCode(type, n, type.text), discreteCode(type, n, `${type.text}'Base`)];
  return isDiscrete(type) ? { oneOf: discrete } : compositeCode(table, type, n);
}

export function harnessProgram(table: HarnessTable): HarnessProgram {
  const { callables, types } = table;
  const profile = (callable: Callable): string =>
    `function Nx_Call_${table.numberOf(callable)} return ${outputOf(callable).text}`;
  const body = (callable: Callable): Code => {
    const inputs = inputsOf(callable);
    return [
      `${profile(callable)} is`,
      inputs.map(
        ({ type }, index) =>
          `   Nx_In_${index} : constant Nx_Type_${table.numberOf(type)} := Nx_Get_${table.numberOf(type)};`,
      ),
      'begin',
      'Nx_Harness.Begin_Call;',
      callBlock(
        callable,
        inputs.map((_, index) => `Nx_In_${index}`),
        (output) => `Nx_Harness.End_Call; return ${output};`,
        // The count of calls then shows whether an argument or the operation raised.
        'Nx_Harness.Begin_Call;',
      ),
      'end;',
    ];
  };
  const choice = (statements: string[]): Code => [
    'case Nx_Harness.Next is',
    statements.map((statement, index) => `   when ${index + 1} => ${statement}`),
    '   when others => null; end case;',
  ];
  const forType = (request: number, statement: (n: number) => string): Code => [
    `when ${request} =>`,
    choice(types.map((_, index) => statement(index + 1))),
  ];
  const typesCode = types.map((type) => typeCode(table, type));
  const hasValues = !types.every(isDiscrete);
  return {
    context: [
      INPUT_CONTEXT,
      hasValues ? VALUES_CONTEXT : [],
      types.some(comparedByImage) ? 'with Ada.Streams.Storage.Unbounded;' : [],
    ],
    declarations: [
      'use type Nx_Harness.Number;',
      callables.map((callable) => `${profile(callable)};`),
      'function Nx_Calls return Boolean;',
      hasValues ? table.values.declarations : [],
      typesCode,
      callables.map(body),
      // Reads a count, and makes so many calls.
      'function Nx_Calls return Boolean is begin for Nx_Turn in 1 .. Nx_Harness.Next loop',
      `if Nx_Turn > 1 then Nx_Harness.Put ("${DIFF_MARKS.step}"); end if;`,
      choice(
        callables.map((callable, index) => `Nx_Put_${table.numberOf(outputOf(callable))} (Nx_Call_${index + 1});`),
      ),
      'end loop; return True; end;',
    ],
    statements: [
      'case Nx_Harness.Next is',
      `when ${REQUEST.call} => if Nx_Calls then null; end if;`,
      forType(REQUEST.describe, (n) => `Nx_Describe_${n};`),
      forType(REQUEST.generate, (n) => `Nx_Generate_${n};`),
      forType(REQUEST.compare, (n) => `Nx_Compare_${n};`),
      'when others => null; end case;',
    ],
  };
}

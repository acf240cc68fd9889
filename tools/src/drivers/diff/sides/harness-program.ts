import type { Code, UserCode } from '../../../harness/code.js';
import type { HarnessProgram } from '../../../harness/harness.js';
import { around, INPUT_CONTEXT, START_CHOICES } from '../../../harness/inputs/input-code.js';
import { callBlock } from '../operations/call-code.js';
import { inputsOf, outputOf, type AdaType, type Callable } from '../operations/callables.js';
import { sortOf } from '../operations/operation.js';

/** The first number of a case. The second is the number of a callable for `call`, and of a type for the others. */
export const REQUEST = { call: 1, describe: 2, generate: 3, compare: 4 } as const;
/** Where a value that is not discrete is read, this stands for its generator, and a callable's number for its output. */
export const FROM_GENERATOR = 0;
const MAX_LITERALS = 1024;

const BUILT_IN_GENERATORS: Record<string, string | undefined> = {
  string: 'Arbitrary.Text (0, 12)',
  float: 'Float (Arbitrary.Real (-1.0E6, 1.0E6))',
  long_float: 'Arbitrary.Real (-1.0E6, 1.0E6)',
};

/** Everything that the harness can call or make, numbered from 1. */
export class HarnessTable {
  readonly types: AdaType[];

  constructor(
    readonly callables: readonly Callable[],
    private readonly generators: Record<string, string>,
  ) {
    const all = callables.flatMap((callable) => [...inputsOf(callable).map(({ type }) => type), outputOf(callable)]);
    this.types = [...new Map(all.map((type) => [type.text.toLowerCase(), type])).values()];
  }

  numberOf(item: AdaType | Callable): number {
    if ('subprogram' in item) return this.callables.indexOf(item) + 1;
    return this.types.findIndex(({ text }) => text.toLowerCase() === item.text.toLowerCase()) + 1;
  }

  generatorOf(type: AdaType): UserCode | undefined {
    const key = Object.keys(this.generators).find((name) => name.toLowerCase() === sortOf(type));
    const text = key === undefined ? BUILT_IN_GENERATORS[type.root] : this.generators[key];
    return text === undefined ? undefined : { text, key: ['generators', key ?? type.text] };
  }

  /** A generator sees the names of the first package that has the type, so each side makes its own values. */
  homeOf(type: AdaType): string {
    const has = (callable: Callable): boolean =>
      [...callable.parameters.map((parameter) => parameter.type), outputOf(callable)].some(
        ({ root }) => root === type.root,
      );
    return this.callables.find(has)?.home ?? '';
  }
}

/** `bounds` is the type or, as a predicate forbids 'First, its base. */
function discreteCode({ text: type }: AdaType, n: number, bounds: string): Code {
  const put = (value: string): string => `Nx_Harness.Put (">" & Nx_Harness.Number'Image (${type}'Pos (${value})));`;
  return [
    `subtype Nx_Type_${n} is ${type}'Base;`,
    `function Nx_Get_${n} return ${type}'Base is (${type}'Val (Nx_Harness.Next));`,
    `procedure Nx_Put_${n} (X : ${type}'Base) is begin ${put('X')} end;`,
    `procedure Nx_Describe_${n} is begin ${put(`${bounds}'First`)} ${put(`${bounds}'Last`)}`,
    `   if ${type}'Pos (${type}'Base'First) = 0 and ${type}'Pos (${type}'Base'Last) < ${MAX_LITERALS} then`,
    `      for X in ${type}'Base loop Nx_Harness.Put (">" & X'Image); end loop;`,
    '   end if;',
    'end;',
    `procedure Nx_Compare_${n} is null;`,
  ];
}

function compositeCode(table: HarnessTable, type: AdaType, n: number): Code {
  const generator = table.generatorOf(type);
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
    makers.map((maker) => `      when ${table.numberOf(maker)} => return Nx_Call_${table.numberOf(maker)};`),
    '      when others => return raise Program_Error;',
    '   end case;',
    'end;',
    {
      oneOf: [
        `procedure Nx_Put_${n} (X : ${type.text}) is begin Nx_Harness.Put (">" & X'Image); end;`,
        `procedure Nx_Put_${n} (X : ${type.text}) is null;`,
      ],
    },
    `procedure Nx_Describe_${n} is null;`,
    `procedure Nx_Compare_${n} is`,
    `   use type ${type.text};`,
    `   A : constant ${type.text} := Nx_Get_${n};`,
    `   B : constant ${type.text} := Nx_Get_${n};`,
    // Not a number is not equal to itself.
    `begin Nx_Harness.Put (">" & Boolean'Image (A = B or else (A /= A and B /= B))); end;`,
  ];
}

function typeCode(table: HarnessTable, type: AdaType): Code {
  const n = table.numberOf(type);
  const composite = compositeCode(table, type, n);
  if (!type.looksDiscrete) return composite;
  return { oneOf: [discreteCode(type, n, type.text), discreteCode(type, n, `${type.text}'Base`), composite] };
}

export function harnessProgram(table: HarnessTable, context: Iterable<string>): HarnessProgram {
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
      ),
      'end;',
    ];
  };
  const choose = (request: number, statements: string[]): Code => [
    `when ${request} => case Nx_Harness.Next is`,
    statements.map((statement, index) => `   when ${index + 1} => ${statement}`),
    '   when others => null; end case;',
  ];
  const forTypes = (statement: (n: number) => string): string[] => types.map((_, index) => statement(index + 1));
  return {
    context: [INPUT_CONTEXT, ...context],
    declarations: [
      'use type Nx_Harness.Number;',
      callables.map((callable) => `${profile(callable)};`),
      types.map((type) => typeCode(table, type)),
      callables.map(body),
    ],
    statements: [
      'case Nx_Harness.Next is',
      choose(
        REQUEST.call,
        callables.map((callable, index) => `Nx_Put_${table.numberOf(outputOf(callable))} (Nx_Call_${index + 1});`),
      ),
      choose(
        REQUEST.describe,
        forTypes((n) => `Nx_Describe_${n};`),
      ),
      choose(
        REQUEST.generate,
        forTypes((n) => `Nx_Put_${n} (Nx_Get_${n});`),
      ),
      choose(
        REQUEST.compare,
        forTypes((n) => `Nx_Compare_${n};`),
      ),
      'when others => null; end case;',
    ],
  };
}

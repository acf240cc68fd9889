import type { Code } from '../../../harness/code.js';
import type { HarnessProgram } from '../../../harness/harness.js';
import {
  around,
  INPUT_CONTEXT,
  inputDeclarations,
  showInputs,
  START_CHOICES,
  subtypeDeclarations,
  subtypeOf,
} from '../../../harness/inputs/input-code.js';
import { isScalar, type Input } from '../../../harness/inputs/input.js';
import type { Model } from '../model/model.js';
import { setTruth, EXACT_ARITHMETIC, isOfScalars, replacementIn, runForms, SHARED_DECLARATIONS } from './pieces.js';

/**
 * A request's first number. For `constants` that is all. The others go on with a digit for each wanted property,
 * a count of steps, the steps, and the choices. A step is an action's number, negative within a product.
 */
export const MODES = { constants: 0, screen: 1, make: 2, run: 3 } as const;

/** What the values of an answer begin with. */
export const PROPERTY_MARKS = { description: '=', raisingProperty: '!', accepted: '>' } as const;

function formals(inputs: readonly Input[], mode = ''): string {
  return inputs.length > 0
    ? ` (${inputs.map((input) => `${input.name} : ${mode}${subtypeOf(input)}`).join('; ')})`
    : '';
}

const actuals = (names: readonly string[]): string => (names.length > 0 ? ` (${names.join(', ')})` : '');
const namesOf = (inputs: readonly Input[]): string[] => inputs.map(({ name }) => name);

function describer(name: string, model: Model, inputs: readonly Input[], ofScalars: boolean): Code {
  return [
    `procedure ${name}${formals(inputs)} is`,
    EXACT_ARITHMETIC,
    'Nx_Property : Natural := 0;',
    'begin null;',
    model.properties.map((property, index) =>
      isOfScalars(property, model) === ofScalars
        ? [
            `Nx_Property := ${index};`,
            setTruth(property.predicate),
            `Nx_Seen (${index + 1}) := (if Nx_Truth then '1' else '0');`,
          ]
        : [],
    ),
    `exception when others => Nx_Harness.Put ("${PROPERTY_MARKS.raisingProperty}" & Nx_Property'Image); raise;`,
    `end ${name};`,
  ];
}

/** Describes the inputs, then takes the next step. After the last it runs the test, if they are as wanted. */
function visitor({ inputs, actions, run }: Model, runIsFunction: boolean): Code {
  const next = (names: string[]): string => `Nx_Visit (Nx_Place + 1, ${names.join(', ')});`;
  const test = run && [
    `if Nx_Mode = ${MODES.run} and Nx_Seen = Nx_Wanted then`,
    'Nx_Harness.Begin_Call;',
    runForms(run, runIsFunction),
    'Nx_Harness.End_Call;',
    `Nx_Harness.Put (if Nx_Truth then "${PROPERTY_MARKS.accepted}1" else "${PROPERTY_MARKS.accepted}0");`,
    'end if;',
  ];
  return [
    `procedure Nx_Visit (Nx_Place : Positive; ${formals(inputs, 'in out ').slice(2)} is`,
    "Nx_Step : constant Integer := (if Nx_Place > Nx_Steps'Last then 0 else Nx_Steps (Nx_Place));",
    'begin',
    'if Nx_Step >= 0 then',
    showInputs(inputs),
    `Nx_Describe_Scalars${actuals(namesOf(inputs.filter(isScalar)))};`,
    `Nx_Describe_Others${actuals(namesOf(inputs))};`,
    `Nx_Harness.Put ("${PROPERTY_MARKS.description}" & Nx_Seen);`,
    'end if;',
    'case abs Nx_Step is',
    actions.map((action, index) => {
      const { input, value } = replacementIn(action, inputs) ?? {};
      if (!input || !value) return [`when ${index + 1} =>`, action, next(namesOf(inputs))];
      return [
        around(`when ${index + 1} => declare Nx_New : ${subtypeOf(input)} := `, value, ';'),
        `begin ${next(inputs.map((each) => (each === input ? 'Nx_New' : each.name)))} end;`,
      ];
    }),
    'when others => null;',
    test ?? [],
    'end case;',
    'end Nx_Visit;',
  ];
}

/** One value for each constant, which is empty if it does not compile or raises. */
function constantReports(constants: readonly string[]): Code {
  const unknown = 'Nx_Harness.Put ("");';
  return constants.map((ada) => ({
    oneOf: [
      `begin Nx_Harness.Put (Nx_Harness.Number'Image (Nx_Harness.Number (${ada}))); exception when others => ${unknown} end;`,
      unknown,
    ],
  }));
}

/** `constants` are the integer expressions whose values the solver needs. */
export function propertyProgram(model: Model, constants: readonly string[], runIsFunction: boolean): HarnessProgram {
  const { inputs, properties } = model;
  const scalars = inputs.filter(isScalar);
  const next = 'Integer (Nx_Harness.Next)';
  return {
    context: [INPUT_CONTEXT, model.derived?.context ?? []],
    declarations: [
      model.derived?.declarations ?? [],
      subtypeDeclarations(inputs),
      `Nx_Mode : constant Integer := ${next};`,
      `Nx_Wanted, Nx_Seen : String (1 .. ${properties.length}) := (others => '?');`,
      SHARED_DECLARATIONS,
      describer('Nx_Describe_Scalars', model, scalars, true),
      describer('Nx_Describe_Others', model, inputs, false),
    ],
    statements: [
      `if Nx_Mode = ${MODES.constants} then`,
      constantReports(constants),
      'return;',
      'end if;',
      `for Nx_Digit of Nx_Wanted loop Nx_Digit := Character'Val (48 + ${next}); end loop;`,
      'declare',
      `Nx_Count : constant Natural := ${next};`,
      'Nx_Steps : array (1 .. Nx_Count) of Integer;',
      visitor(model, runIsFunction),
      'begin',
      `for Nx_Step of Nx_Steps loop Nx_Step := ${next}; end loop;`,
      START_CHOICES,
      'declare',
      inputDeclarations(scalars),
      'begin',
      `if Nx_Mode = ${MODES.screen} then`,
      showInputs(scalars),
      `Nx_Describe_Scalars${actuals(namesOf(scalars))};`,
      `Nx_Harness.Put ("${PROPERTY_MARKS.description}" & Nx_Seen);`,
      'return;',
      'end if;',
      'declare',
      inputDeclarations(inputs.filter((input) => !isScalar(input))),
      'begin',
      `Nx_Visit (1, ${namesOf(inputs).join(', ')});`,
      'end; end; end;',
    ],
  };
}

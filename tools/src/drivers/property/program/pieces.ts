import { readExpression } from '../../../ada/expression.js';
import { namesUsedIn } from '../../../ada/names.js';
import { tokenize } from '../../../ada/tokens.js';
import type { Code, UserCode } from '../../../harness/code.js';
import { around } from '../../../harness/inputs/input-code.js';
import { isScalar, type Input } from '../../../harness/inputs/input.js';
import type { Model, Property } from '../model/model.js';
import { asStatements } from '../model/scope.js';

// What the harness and an exported case have in common.

export const SHARED_DECLARATIONS = [
  // Predicates and verdicts are evaluated within assertions, whatever the library's policy for its own.
  '   pragma Assertion_Policy (Assert => Check);',
  "   function Nx_Wants (Property : Positive) return Boolean is (Nx_Wanted (Property) = '1');",
  '   Nx_Truth : Boolean;',
  '   function Nx_Note (Truth : Boolean) return Boolean is',
  '   begin',
  '      Nx_Truth := Truth;',
  '      return True;',
  '   end Nx_Note;',
];

/** Predicates are specifications, so `abs X > 10` must not overflow. */
export const EXACT_ARITHMETIC = '   pragma Overflow_Mode (General => Eliminated, Assertions => Eliminated);';

/** Sets Nx_Truth. Within an assertion, the expression may name ghost code. */
export const setTruth = (expression: UserCode): UserCode =>
  around('   pragma Assert (Nx_Note (if (', expression, ') then True else False));');

/** Sets Nx_Truth to whether `run` accepts. Whichever form compiles first, a False is a rejection. */
export function runForms(run: UserCode, isFunction: boolean): Code {
  const call = { ...run, text: asStatements(run.text).slice(0, -1), written: run.text };
  if (readExpression(call.text).kind === 'operation') return setTruth(call);
  const asFunction = [
    setTruth(call),
    around(
      '   declare Nx_Result renames ',
      call,
      `; begin Nx_Truth := Nx_Result'Size > 8 or else Nx_Result'Image /= "FALSE"; end;`,
    ),
    // GNAT 12 cannot rename a result of an unconstrained type.
    around('   Nx_Truth := ', call, `'Image /= "FALSE";`),
  ];
  const asProcedure = around('   ', call, '; Nx_Truth := True;');
  return { oneOf: isFunction ? [...asFunction, asProcedure] : [asProcedure, ...asFunction] };
}

/** An action that is just `Input := Value;` makes a new object, so that a String can change its length. */
export function replacementIn(
  action: UserCode,
  inputs: readonly Input[],
): { input: Input; value: UserCode } | undefined {
  const [name, assign, ...rest] = tokenize(action.text);
  const input = inputs.find((candidate) => candidate.name.toLowerCase() === name?.value);
  const isSimple = rest.every(({ text }, index) => text !== '@' && (text !== ';' || index === rest.length - 1));
  if (!input || assign?.text !== ':=' || !isSimple) return undefined;
  return { input, value: { ...action, text: action.text.slice(rest[0]?.offset, -1) } };
}

/** Whether a property depends on no input that has a generator. */
export function isOfScalars({ predicate }: Property, { inputs }: Model): boolean {
  const used = namesUsedIn(predicate.text);
  return inputs.every((input) => isScalar(input) || !used.has(input.name.toLowerCase()));
}

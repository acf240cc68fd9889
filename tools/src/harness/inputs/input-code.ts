import { tokenize } from '../../ada/tokens.js';
import type { Code, UserCode } from '../code.js';
import { isScalar, type Input } from './input.js';

export const INPUT_CONTEXT = 'with Arbitrary.Choices; with Arbitrary.Harness;';

/** Reads what `encodeChoices` wrote. It must come before any input is made. */
export const START_CHOICES = 'Arbitrary.Harness.Start;';

/** The user's text within ours. A comment at its end must not swallow what follows. */
export function around(before: string, { text, key, written }: UserCode, after: string): UserCode {
  const last = tokenize(text).at(-1);
  const code = text.slice(0, last && last.offset + last.text.length);
  return { text: before + code + after, key, written: written ?? text };
}

/** An input's type may have a constraint, so it is given a name. */
export const subtypeOf = ({ name }: Input): string => `Nx_Type_${name}`;

export function subtypeDeclarations(inputs: readonly Input[]): Code {
  return inputs.map((input) => around(`   subtype ${subtypeOf(input)} is `, input.type, ';'));
}

/** Declares each input as a variable. Scalars come first and take one choice each, their position in their type. */
export function inputDeclarations(inputs: readonly Input[]): Code {
  return [...inputs.filter(isScalar), ...inputs.filter((input) => !isScalar(input))].map((input) => {
    const type = subtypeOf(input);
    const start = `   ${input.name} : ${type} := `;
    if (input.generator) return around(start, input.generator, ';');
    const choice = `Arbitrary.Choices.Choose (${type}'Pos (${type}'First), ${type}'Pos (${type}'Last))`;
    return { ...input.type, text: `${start}${type}'Val (${choice});`, written: input.type.text };
  });
}

/** Statements that give `put` the text `lead`, then "Name = image", for each input. */
export function inputImages(inputs: readonly Input[], put: string, lead = ''): Code {
  return inputs.map(({ name, image }) => {
    const start = `   ${put} ("${lead}${name} = " & `;
    return image ? around(`${start}(`, image, '));') : { oneOf: [`${start}${name}'Image);`, `${start}"(no image)");`] };
  });
}

/** Statements that report the inputs of a verbose case, for `shownIn`. */
export function showInputs(inputs: readonly Input[]): Code {
  return ['if Arbitrary.Harness.Verbose then null;', inputImages(inputs, 'Nx_Harness.Put', '$'), 'end if;'];
}

/** Takes the place of START_CHOICES in a stand-alone main, which must name Arbitrary.Choices. */
export function replayChoices(given: readonly bigint[]): string {
  const lines = given.map((value, index) => (index % 8 === 7 ? '\n      ' : '') + String(value));
  return `   declare\n      use type Arbitrary.Choices.Number;\n   begin\n      Arbitrary.Choices.Start ([${lines.join(', ')}]);\n   end;`;
}

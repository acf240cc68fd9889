import * as z from 'zod';
import { boolean, innerPath, integer, list, scenarioFields, text } from '../suite/fields.js';

function isExpression(pattern: string): boolean {
  try {
    return new RegExp(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}

const statusError = 'expected a number from 0 to 255, "nonzero" or "compare"';

export const statusField = z
  .union([integer(0, 255), z.enum(['nonzero', 'compare'])], { error: statusError })
  .optional()
  .describe('The exit status expected, if not 0. "nonzero" takes any other, and "compare" adds it to the output.');

export type ExpectedStatus = z.output<typeof statusField>;

export const stdinField = innerPath.optional().describe("A file of the test, given as the program's standard input.");

/** The keys that name a program and start it. */
export const programFields = {
  project: text.optional().describe('The project to build, if not test.gpr. It may lie outside the test.'),
  main: text.optional().describe("The main to run, as the project's Main lists it."),
  args: list(text).optional().describe("The program's arguments."),
  stdin: stdinField,
};

/** The keys of every driver that builds the user's own programs and runs something in the test's copy. */
export const settingFields = {
  ...scenarioFields,
  assertions: boolean
    .optional()
    .describe('true builds every project with assertions on. false says that they are off on purpose.'),
  sources: text.optional().describe("A folder whose files are added to the test's own."),
  data: list(text)
    .optional()
    .describe('Files and folders, from anywhere, that the program finds in its working directory.'),
};

/** The keys that say what a program must print, and how it must end. */
export const outputFields = {
  output: z
    .enum(['compare', 'ignore'], { error: 'expected compare or ignore' })
    .optional()
    .describe('"ignore" judges by the status alone. The default, "compare", holds the output to the baseline.'),
  status: statusField,
  mask: list(text.refine(isExpression, { error: 'expected a regular expression' }))
    .optional()
    .describe('Regular expressions. Each match, in the output and in the baseline alike, counts as equal.'),
  expected: innerPath.optional().describe('The file that holds the expected output.'),
  cases: text.optional().describe('A pattern of files, such as ../../inputs/*.txt. Each match is a test of its own.'),
};

export type OutputSettings = z.output<z.ZodObject<typeof outputFields>>;

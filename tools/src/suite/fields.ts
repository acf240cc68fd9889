import { isAbsolute, normalize } from 'node:path';
import * as z from 'zod';

// YAML scalars reach these schemas as the text that was typed, so that `On` or `1.10` stay what they are.

const TRUE = /^(true|yes|on)$/i;
const FALSE = /^(false|no|off)$/i;

export const text = z.string({ error: 'expected text' });

export const boolean = z.preprocess(
  (value) => (typeof value !== 'string' ? value : TRUE.test(value) ? true : FALSE.test(value) ? false : value),
  z.boolean({ error: 'expected true or false' }),
);

function fromText(pattern: RegExp): (value: unknown) => unknown {
  return (value) => (typeof value === 'string' && pattern.test(value) ? Number(value.replaceAll('_', '')) : value);
}

export function integer(min: number, max: number = Number.MAX_SAFE_INTEGER): z.ZodType<number> {
  const error = `expected a whole number ${max === Number.MAX_SAFE_INTEGER ? `of ${min} or more` : `from ${min} to ${max}`}`;
  return z.preprocess(fromText(/^[+-]?\d[\d_]*$/), z.int({ error }).min(min, { error }).max(max, { error }));
}

export function positiveNumberField(): z.ZodType<number> {
  const error = 'expected a number above 0';
  return z.preprocess(fromText(/^\+?(\d[\d_]*\.?\d*|\.\d+)$/), z.number({ error }).positive({ error }));
}

export function list<T extends z.ZodType>(item: T): z.ZodArray<T> {
  return z.array(item, { error: 'expected a list, such as [a, b]' });
}

/** A path that stays inside the test's working directory, spelt as the test's files are listed. */
export const innerPath = text
  .refine((path) => path !== '' && !isAbsolute(path) && !/^\.\.(\/|$)/.test(normalize(path)), {
    error: 'expected a relative path inside the test directory',
  })
  .overwrite((path) => normalize(path).replace(/\/$/, ''));

/** Paths with wildcards. Any other syntax would match nothing, in silence. */
export const pathPatterns = list(
  text.regex(/^[^!{}[\]?][^{}[\]?]*$/, { error: 'expected a path, in which the only wildcards are * and **' }),
);

/** The keys that every driver takes. */
export const commonFields = {
  driver: text,
  large: boolean.default(false).describe('Run only with the discriminant "large".'),
  timeout: integer(0).optional().describe('Seconds for each process that the test runs.'),
  cache: boolean.default(true).describe('With false, the test always runs.'),
  jobs: integer(0).default(1).describe('The cores that the test takes. 0 takes them all.'),
  inputs: pathPatterns
    .optional()
    .describe('All the files outside the test that it reads in place. Only they then select it as affected.'),
  crate: text
    .optional()
    .describe("The folder of an Alire crate whose environment the test gets, before its project's."),
};

/** The keys of every driver that builds or proves Ada. */
export const scenarioFields = {
  scenario: z.record(text, text).default({}).describe('Values of scenario variables (-X).'),
  matrix: z
    .record(text, list(text).min(1, { error: 'expected at least one value' }))
    .default({})
    .describe('Scenario variables with several values. Each combination is a test of its own.'),
};

export interface CommonSettings {
  large: boolean;
  timeout?: number | undefined;
  jobs: number;
  cache?: boolean;
  inputs?: string[] | undefined;
  crate?: string | undefined;
  library?: string | undefined;
  /** A folder, relative to the test, whose top-level entries are added to its own. */
  sources?: string | undefined;
  scenario?: Record<string, string>;
  matrix?: Record<string, string[]>;
}

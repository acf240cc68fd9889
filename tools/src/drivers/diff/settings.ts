import * as z from 'zod';
import { TestError } from '../../errors.js';
import { adaTextField } from '../../harness/inputs/input.js';
import { harnessFields, unitName } from '../../harness/needs.js';
import { boolean, commonFields, innerPath, integer, list, positiveNumberField, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import type { DriverFlag, PlanningContext } from '../driver.js';

export const UNDECIDED = ['out of fuel', 'timed out', 'solver unknown', 'unsupported', 'untested'] as const;
const MAX_PROGRAMS = 100_000;

const generate = mapping({
  iterations: integer(0, 2000).default(20).describe('Rounds of programs, each larger than the last.'),
  sub_iterations: integer(0).default(5).describe('Programs in each round.'),
  int_vars: integer(0, 100).default(2).describe('Inputs of each type but Boolean that a program may use.'),
  bool_vars: integer(0, 100).default(1).describe('Boolean inputs that a program may use.'),
  int_scope: integer(0).default(2).describe('Integer constants run from minus this to this.'),
  seed: integer(0).default(42).describe('Decides the programs and the samples.'),
}).refine(({ iterations, sub_iterations }) => iterations * sub_iterations <= MAX_PROGRAMS, {
  error: `expected at most ${MAX_PROGRAMS} programs (iterations times sub_iterations)`,
});

const model = mapping({
  why3: innerPath.describe('A WhyML file of the test.'),
  module: text.regex(/^[A-Z]\w*$/, { error: 'expected the name of a WhyML module' }),
});

const undecided = z.preprocess(
  (value) => (typeof value === 'string' ? value.replaceAll(/[-_]/g, ' ') : value),
  z.enum(UNDECIDED, { error: `expected one of: ${UNDECIDED.join(', ')}` }),
);

const options = {
  solver_timeout: positiveNumberField().default(10).describe('Seconds for each question to the solver.'),
  workers: integer(1, 256).optional().describe('Solvers that run at once, each on a core. By default, jobs.'),
  verbose: boolean.default(false).describe("Print each side's symbolic result."),
  log: innerPath
    .regex(/\w$/, { error: 'expected the name of a file' })
    .optional()
    .describe("The name of the log of every program, in diff/ of nx-ada's own folder."),
};

export const diffSchema = mapping({
  ...commonFields,
  ...harnessFields,
  ...options,
  sources: text.optional().describe("A folder whose files are added to the test's own."),
  subject: unitName.describe('The package under test.'),
  reference: z
    .union([unitName, model], { error: 'expected the name of a package, or {why3: FILE, module: NAME}' })
    .describe('The package or WhyML module that it must behave like.'),
  oracle: z
    .enum(['solver', 'run'], { error: 'expected solver or run' })
    .optional()
    .describe('solver: for all inputs, the default. run: for sampled inputs, the default for a WhyML reference.'),
  operations: list(text).optional().describe('The subprograms to compare. By default, all that both sides have.'),
  generate: generate.prefault({}),
  programs: list(text).default([]).describe('Programs written by hand.'),
  generators: z
    .record(text, adaTextField)
    .default({})
    .describe('For a type that is not discrete, how to make a value in place of the built-in way.'),
  fuel: integer(1, 10_000).default(64).describe('The turns of each loop, and the depth of recursion, to evaluate.'),
  samples: integer(1, 10_000_000).default(100).describe('Inputs on which a program is run.'),
  allow: list(undecided).default([]).describe('The undecided results that do not fail the test.'),
})
  .refine(({ oracle, reference }) => oracle !== 'solver' || typeof reference === 'string', {
    path: ['oracle'],
    error: 'expected run, because a WhyML reference is executed',
  })
  .overwrite((settings) => ({ ...settings, jobs: settings.jobs && Math.max(settings.jobs, settings.workers ?? 1) }));

export type DiffSettings = z.output<typeof diffSchema>;

export const usesSolver = ({ oracle, reference }: DiffSettings): boolean =>
  oracle !== 'run' && typeof reference === 'string';

const FLAGS = [
  { key: 'solver_timeout', name: 'diff-timeout', value: 'seconds' },
  { key: 'workers', name: 'diff-workers', value: 'n' },
  { key: 'verbose', name: 'diff-verbose' },
] as const;

export const LOG_FLAG = 'diff-log';

export const flags: DriverFlag[] = [
  ...FLAGS.map(({ key, ...flag }) => ({ ...flag, description: `diff tests: ${options[key].description ?? ''}` })),
  { name: LOG_FLAG, value: 'file', description: 'diff tests: Write the log of every program to this file.' },
];

/** The settings, with what the command line says in place of test.yaml. */
export function withFlags(settings: DiffSettings, given: PlanningContext['flags']): DiffSettings {
  const overrides = FLAGS.flatMap(({ key, name }) => {
    const value = given[name]?.at(-1);
    if (value === undefined) return [];
    const { data, error } = options[key].safeParse(value);
    if (error) throw new TestError(`--${name}: ${error.issues[0]?.message ?? ''}, but found "${value}"`);
    return [[key, data] as const];
  });
  return { ...settings, ...Object.fromEntries(overrides) };
}

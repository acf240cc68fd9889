import * as z from 'zod';
import { TestError } from '../../errors.js';
import { harnessFields } from '../../harness/needs.js';
import { raisesField } from '../../harness/raises.js';
import { commonFields, integer, positiveNumberField, text } from '../../suite/fields.js';
import { describeIssues, mapping } from '../../suite/validate.js';
import type { DriverFlag } from '../driver.js';

const REDUCTIONS = ['none', 'random', 'shapes_novars', 'shapes_varnames', 'shapes_varvalues'] as const;

const reductionType = z.preprocess(
  (value) => (typeof value === 'string' ? value.toLowerCase() : value),
  z.enum(REDUCTIONS, { error: `expected one of ${REDUCTIONS.join(', ')}` }),
);
const percent = positiveNumberField().refine((value) => value <= 100, { error: 'expected at most 100' });
const seed = integer(0);

const reduction = mapping({
  type: reductionType.default('random'),
  percent: percent.default(100),
  seed: seed.default(0),
});

export const traceSchema = mapping({
  ...commonFields,
  ...harnessFields,
  traces: z
    .record(text, text, { error: 'expected a mapping from names to traces' })
    .refine((traces) => Object.keys(traces).length > 0, { error: 'expected at least one trace' })
    .describe("The traces by name, in VDM's grammar with calls in Ada."),
  raises: raisesField,
  reduce: reduction.prefault({}).describe('Run a part of each trace.'),
  repeats: integer(1, 1000).default(5).describe('Where * and + stop.'),
});

export type TraceSettings = z.output<typeof traceSchema>;
export type Reduction = z.output<typeof reduction>;

export const TRACE_FLAGS: DriverFlag[] = [
  { name: 'list', description: 'list the cases of generated tests, and run none' },
  { name: 'trace', value: 'name', description: 'run only this trace; may be repeated', repeats: true },
  { name: 'case', value: 'n[-m]', description: 'run only this case of a trace, or this range, with no reduction' },
  { name: 'reduce', value: 'type', description: `reduce traces: ${REDUCTIONS.join(', ')}` },
  { name: 'percent', value: 'p', description: 'the share of a trace that a reduction keeps' },
  { name: 'seed', value: 'n', description: "the seed of random choices, in place of the test's" },
];

const RANGE_ERROR = { error: 'expected a number from 1, or a range such as 4-7' };
const flagValues = z.object({
  case: text
    .regex(/^\d+((-|\.\.)\d+)?$/, RANGE_ERROR)
    .transform((range) => range.split(/\D+/).map(Number))
    .transform(([from = 0, to = from]) => ({ from, to }))
    .refine(({ from, to }) => from >= 1 && from <= to, RANGE_ERROR)
    .optional(),
  reduce: reductionType.optional(),
  percent: percent.optional(),
  seed: seed.optional(),
});

/** Which cases a run is about. */
export interface Extent {
  traces: string[];
  range?: { from: number; to: number };
  reduction: Reduction;
}

export function readExtent(settings: TraceSettings, flags: Record<string, string[] | undefined>): Extent {
  const last = Object.fromEntries(Object.entries(flags).map(([name, values]) => [name, values?.at(-1)]));
  const parsed = flagValues.safeParse(last);
  if (!parsed.success) throw new TestError(describeIssues(parsed.error, last, () => 'The command line'));
  const names = Object.keys(settings.traces);
  const unknown = flags.trace?.find((name) => !names.includes(name));
  if (unknown !== undefined) throw new TestError(`The test has no trace "${unknown}". It has: ${names.join(', ')}.`);
  const { reduce } = settings;
  const given = parsed.data;
  return {
    traces: names.filter((name) => flags.trace?.includes(name) ?? true),
    range: given.case,
    reduction: {
      type: given.reduce ?? reduce.type,
      percent: given.percent ?? reduce.percent,
      seed: given.seed ?? reduce.seed,
    },
  };
}

import * as z from 'zod';
import { adaTextField } from '../../harness/inputs/input.js';
import { harnessFields, unitName } from '../../harness/needs.js';
import { raisesField } from '../../harness/raises.js';
import { commonFields, integer, list, positiveNumberField, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';

const MAX_LENGTH = 65_536;
const RANGE_ERROR = { error: `expected a range such as 0 .. 64, of at most ${MAX_LENGTH}` };

const lengths = text
  .regex(/^\d+ *\.\. *\d+$/, RANGE_ERROR)
  .transform((range) => range.split('..').map(Number))
  .transform(([low = 0, high = 0]) => ({ low, high }))
  .refine(({ low, high }) => low <= high && high <= MAX_LENGTH, RANGE_ERROR);

export const contractSchema = mapping({
  ...commonFields,
  ...harnessFields,
  subject: unitName.describe('The package under test. It may be an instance that `declare` makes.'),
  operations: list(text).optional().describe('The subprograms to test. By default, all that are visible.'),
  generators: z
    .record(text, adaTextField)
    .default({})
    .describe('For a type or a subtype, an expression that makes a value in place of the built-in way.'),
  samples: integer(1, 100_000_000).default(1000).describe('Calls of each subprogram that meet its precondition.'),
  sample_seconds: positiveNumberField().default(3).describe('Seconds after which a subprogram gets no more samples.'),
  steps: integer(1, 10_000).default(300).describe('The most calls in a walk.'),
  lengths: lengths.prefault('0 .. 300').describe('The lengths of arrays, unless a precondition asks for others.'),
  raises: raisesField,
  seed: integer(0).default(0).describe('Decides the values and the walks.'),
  allow: list(z.enum(['untested', 'effects'], { error: 'expected untested or effects' }))
    .default([])
    .describe(
      'untested: subprograms that were never really called. effects: code that can change files or start programs.',
    ),
});

export type ContractSettings = z.output<typeof contractSchema>;

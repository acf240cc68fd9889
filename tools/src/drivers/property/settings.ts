import * as z from 'zod';
import { adaTextField, inputField } from '../../harness/inputs/input.js';
import { harnessFields } from '../../harness/needs.js';
import { boolean, commonFields, integer, list, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';

const NAME = /^(?!(not|and|or|xor|implies|iff|if|true|false|True|False)$)[A-Za-z]\w*(\.\w+)*$/;
const IDENTIFIER = /^[A-Za-z](_?[A-Za-z\d])*$/;

function named<Value extends z.ZodType>(pattern: RegExp, value: Value): z.ZodRecord<z.ZodString, Value> {
  const what =
    pattern === NAME ? 'letters, digits and underscores, and no word of the formula language' : 'an Ada identifier';
  return z.record(z.string().regex(pattern), value, {
    error: ({ code }) => (code === 'invalid_key' ? `expected a name that is ${what}` : 'expected a mapping'),
  });
}

const oneOrMore = z.union([text, list(text)], { error: 'expected text, or a list of texts' });

const morphism = mapping({
  match: text.default('true').describe('A formula: where it applies.'),
  contract: text.describe('Steps that say which properties hold afterwards.'),
  apply: adaTextField.describe('Ada statements that change the inputs.'),
});

const embedding = mapping({
  model: text.describe('A name under "models".'),
  at: z
    .union([adaTextField, named(IDENTIFIER, adaTextField)], {
      error: 'expected Ada text, or a mapping from inputs to Ada text',
    })
    .describe('The component that the model describes, or one for each of its inputs.'),
  set: adaTextField.optional().describe('A statement that stores Part, where "at" is no variable.'),
  morphisms: list(text).optional().describe('The morphisms to lift. By default, all.'),
});

const modelFields = {
  input: named(IDENTIFIER, inputField).describe('The variables that the model describes, with their types.'),
  properties: named(NAME, adaTextField).default({}).describe('Named Boolean expressions over the inputs.'),
  logic: oneOrMore.default([]).describe('Formulas over the properties. Each solution is a partition.'),
  morphisms: named(NAME, morphism).default({}).describe('Ways to turn a value of one partition into one of another.'),
  embed: named(NAME, embedding).default({}).describe('Models of components, by tag.'),
  products: list(list(oneOrMore).length(2, { error: 'expected two morphisms, tags or lists of them' }))
    .default([])
    .describe('Pairs of lists of morphisms. Each of the first, followed by each of the second, is a morphism.'),
};

const model = mapping(modelFields);

export const propertySchema = mapping({
  ...commonFields,
  ...harnessFields,
  ...modelFields,
  sources: text.optional().describe("A folder whose files are added to the test's own."),
  models: named(NAME, model).default({}).describe('Models that "embed" can name.'),
  where: text.default('true').describe('A formula: only the partitions that satisfy it are tested.'),
  run: adaTextField
    .optional()
    .describe('The call or Boolean expression under test. Without it, the model is checked alone.'),
  expect: text.optional().describe('A formula: where "run" must accept. It must reject elsewhere. By default, true.'),
  samples: integer(1, 100_000).default(100).describe('Values tried in each partition, and on each edge.'),
  seed: integer(0).default(1).describe('Decides the values.'),
  exhaustive: boolean.default(false).describe('Try every value that can be made, and not a sample.'),
});

export type ModelSettings = z.output<typeof model>;
export type PropertySettings = z.output<typeof propertySchema>;

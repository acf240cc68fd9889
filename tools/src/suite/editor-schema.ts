import * as z from 'zod';

/** Draft 7 is the newest that the YAML language server reads in full. */
const TARGET = 'draft-7';

export function workspaceJsonSchema(schema: z.ZodType): object {
  return z.toJSONSchema(schema, { io: 'input', target: TARGET });
}

/** An editor types `1.10` and `true` as YAML does, where we keep the text, and the other way round for `yes`. */
function acceptAnyScalar({ jsonSchema }: { jsonSchema: Record<string, unknown> }): void {
  if (jsonSchema.type === 'string' && !('enum' in jsonSchema || 'const' in jsonSchema)) {
    jsonSchema.type = ['string', 'number', 'boolean'];
  } else if (jsonSchema.type === 'boolean') {
    jsonSchema.type = ['boolean', 'string'];
    jsonSchema.pattern = '^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|true|false)$';
  }
}

/** The schema of a test.yaml: the keys that are offered and checked follow from its driver. */
export function testJsonSchema(drivers: readonly { name: string; description: string; schema: z.ZodType }[]): object {
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'An nx-ada test',
    type: 'object',
    required: ['driver'],
    properties: {
      driver: {
        description: 'How the test is run and judged.',
        anyOf: drivers.map(({ name, description }) => ({ const: name, description })),
      },
    },
    allOf: drivers.map(({ name, schema }) => ({
      if: { required: ['driver'], properties: { driver: { const: name } } },
      then: {
        ...z.toJSONSchema(schema, { io: 'input', target: TARGET, override: acceptAnyScalar }),
        $schema: undefined,
      },
    })),
  };
}

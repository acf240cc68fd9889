import type { z } from 'zod';
import { commonFields, scenarioFields, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';

export const expectSchema = mapping({
  ...commonFields,
  ...scenarioFields,
  model: text.optional().describe("A folder of sources. Each main runs again with them in the library's place."),
  options: text.optional().describe('Options for every main of the group, written as on the command line.'),
});

export type ExpectSettings = z.output<typeof expectSchema>;

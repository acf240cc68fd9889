import type { z } from 'zod';
import { messageOf, UsageError } from '../../errors.js';
import { decodeText, readIfPresent } from '../../files/read.js';

/** Reads a file that an earlier run wrote. `expected` ends the message for a file that is absent or not of that kind. */
export function readRunFile<T>(file: string, schema: z.ZodType<T>, expected: string): T {
  const refuse = (cause: string): UsageError => new UsageError(`${file}: ${cause}. Expected ${expected}.`);
  let data: unknown;
  try {
    const bytes = readIfPresent(file);
    if (!bytes) throw new Error('there is no such file');
    data = JSON.parse(decodeText(bytes, 'it'));
  } catch (error) {
    throw refuse(messageOf(error).replace(/\.$/, ''));
  }
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw refuse([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '));
}

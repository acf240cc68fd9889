import { closest } from 'fastest-levenshtein';
import { z } from 'zod';

export type KeyPath = readonly PropertyKey[];

function valueAt(data: unknown, path: KeyPath): unknown {
  return path.reduce<unknown>((value, key) => (value as Record<PropertyKey, unknown> | undefined)?.[key], data);
}

/** A mapping that refuses unknown keys, and says which it takes. */
export function mapping<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape).sort();
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? `unknown key ${issue.keys.map((key) => `"${key}" (did you mean "${closest(key, known)}"?)`).join(', ')}. ` +
          `The keys are: ${known.join(', ')}`
        : `expected a mapping with the keys ${known.join(', ')}`,
  });
}

/** One line for each problem: where it is, the key, what was found and what is wanted. */
export function describeIssues(error: z.ZodError, data: unknown, locate: (path: KeyPath) => string): string {
  return error.issues
    .map((issue) => {
      const key = issue.path.length > 0 ? `${issue.path.join('.')}: ` : '';
      if (issue.code === 'unrecognized_keys') {
        return `${locate([...issue.path, ...issue.keys.slice(0, 1)])}: ${key}${issue.message}`;
      }
      const value = valueAt(data, issue.path);
      const found = value === undefined ? 'the key is missing' : `found ${JSON.stringify(value).slice(0, 80)}`;
      return `${locate(issue.path)}: ${key}${issue.message}, but ${found}`;
    })
    .join('\n');
}

import { closest } from 'fastest-levenshtein';
import * as z from 'zod';

/** Each costs a search of the file for its line. */
const MOST_SHOWN = 5;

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
        ? `unknown key ${issue.keys
            .slice(0, MOST_SHOWN)
            .map((key) => `"${key}" (did you mean "${closest(key, known)}"?)`)
            .join(', ')}. ` + `The keys are: ${known.join(', ')}`
        : `expected a mapping with the keys ${known.join(', ')}`,
  });
}

/** One line for each problem: where it is, the key, what was found and what is wanted. */
export function describeIssues(error: z.ZodError, data: unknown, locate: (path: KeyPath) => string): string {
  const more = error.issues.length - MOST_SHOWN;
  return error.issues
    .slice(0, MOST_SHOWN)
    .map((issue) => {
      const key = issue.path.length > 0 ? `${issue.path.join('.')}: ` : '';
      if (issue.code === 'unrecognized_keys') {
        return `${locate([...issue.path, ...issue.keys.slice(0, 1)])}: ${key}${issue.message}`;
      }
      const value = valueAt(data, issue.path);
      const found = value === undefined ? 'the key is missing' : `found ${JSON.stringify(value).slice(0, 80)}`;
      return `${locate(issue.path)}: ${key}${issue.message}, but ${found}`;
    })
    .concat(more > 0 ? `and ${more} more` : [])
    .join('\n');
}

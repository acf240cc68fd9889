import * as z from 'zod';
import { list, text } from '../suite/fields.js';
import type { UserCode } from './code.js';

const exceptions = list(
  text
    .regex(/^[A-Za-z]\w*(\.[A-Za-z]\w*)*$/, { error: 'expected the name of an exception' })
    .refine((name) => !/(^|\.)(assertion_error|assert_failure)$/i.test(name), {
      error: 'expected another exception, because this one is how a contract fails',
    }),
);

export const raisesField = z
  .union([exceptions, z.record(text, exceptions)], {
    error: 'expected a list of exceptions other than Assertion_Error, or such a list for each subprogram',
  })
  .default([])
  .describe('The exceptions that are intended: of every subprogram, or of each by its name.');

export type Raises = z.output<typeof raisesField>;

export function intendedOf(raises: Raises, subprogram: string): string[] {
  const isOwn = (key: string): boolean => `.${subprogram}`.toLowerCase().endsWith(`.${key.toLowerCase()}`);
  return Array.isArray(raises) ? raises : Object.entries(raises).flatMap(([key, own]) => (isOwn(key) ? own : []));
}

/** A statement for each exception that is intended of a subprogram, which sets `Nx_Meant` if `Nx_E` is of it. */
export function intentChecks(raises: Raises, subprogram: string, inFull = (name: string): string => name): UserCode[] {
  return intendedOf(raises, subprogram).map((name) => ({
    text: intentCheck(inFull(name)),
    key: ['raises'],
    written: name,
  }));
}

export const intentCheck = (exception: string): string =>
  `Nx_Meant := Nx_Meant or else Nx_Harness.Is_Of (Nx_E, ${exception}'Identity);`;

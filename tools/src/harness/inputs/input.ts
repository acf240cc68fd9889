import * as z from 'zod';
import { text } from '../../suite/fields.js';
import { mapping, type KeyPath } from '../../suite/validate.js';
import type { UserCode } from '../code.js';

export const adaTextField = text.refine((value) => value.trim() !== '', { error: 'expected Ada text' });

/** How an input of one type is made and shown. A bare type stands for `{type: ...}`. */
export const inputField = z.union(
  [
    adaTextField,
    mapping({
      type: adaTextField.describe('An Ada subtype indication.'),
      generator: adaTextField.optional().describe('An expression that makes a value, with package Arbitrary.'),
      image: adaTextField.optional().describe("A String expression that shows the value. By default, its 'Image."),
    }),
  ],
  { error: 'expected an Ada type, or a mapping with the keys type, generator and image' },
);

export interface Input {
  /** An Ada identifier. */
  name: string;
  type: UserCode;
  /** Without one, the type must be discrete. */
  generator?: UserCode;
  image?: UserCode;
}

/** `key` is where the field stands in test.yaml. */
export function inputFromField(name: string, field: z.output<typeof inputField>, key: KeyPath): Input {
  if (typeof field === 'string') return { name, type: { text: field, key } };
  const code = (part: 'generator' | 'image'): UserCode | undefined =>
    field[part] === undefined ? undefined : { text: field[part], key: [...key, part] };
  return {
    name,
    type: { text: field.type, key: [...key, 'type'] },
    generator: code('generator'),
    image: code('image'),
  };
}

export const isScalar = ({ generator }: Input): boolean => generator === undefined;

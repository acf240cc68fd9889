import type { InputFile } from '../files/input-file.js';
import { LastingMemo, remember } from '../files/memo.js';

/** A whole string in any language, or an expansion as shells, make and Perl write it. */
const NAMING = /["'`]([A-Za-z_]\w*)(?=["'`])|\$(?:ENV\{|[{(])?([A-Za-z_]\w*)/g;
/** A larger file is data. */
const MAX_SOURCE_BYTES = 2 ** 22;

const known = new LastingMemo<string, string[]>();

/** The words of a text that may be the names of environment variables. */
export function variablesNamedIn({ bytes, digest }: InputFile): string[] {
  return remember(known, digest, () => {
    if (bytes.length > MAX_SOURCE_BYTES || bytes.includes(0)) return [];
    const names = [...bytes.toString('latin1').matchAll(NAMING)].map(
      ([, quoted, expanded]) => quoted ?? expanded ?? '',
    );
    return [...new Set(names)];
  });
}

import type { Token } from '../../../ada/tokens.js';

/** Simple names, in lower case, of the declarations that a main cannot use like any other. */
export interface Traits {
  ghostPackages: Set<string>;
  /** A variable of these needs bounds or discriminants. */
  indefiniteTypes: Set<string>;
}

export function readTraits(specs: readonly (readonly Token[])[]): Traits {
  const texts = specs.map((tokens) => tokens.map(({ kind, value }) => (kind === 'string' ? '""' : value)).join(' '));
  const named = (pattern: RegExp): Set<string> =>
    new Set(texts.flatMap((text) => [...text.matchAll(pattern)].map(([, name = '']) => name)));
  return {
    ghostPackages: named(/\bpackage (\S+) (?:with (?:(?!is )\S+ )*?ghost |is pragma ghost )/g),
    indefiniteTypes: named(/\btype (\S+) (?:is array \( [^)]*<>|\( (?:(?!:= )[^)])*\) is )/g),
  };
}

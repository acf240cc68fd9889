import { tokenize, type Token } from './tokens.js';

/** The identifiers that stand for something themselves: no selector, attribute or name of a parameter. */
function directNames(text: string): Token[] {
  return tokenize(text).filter((token, index, tokens) => {
    const before = tokens[index - 1]?.text ?? '';
    const isAssociation = ['(', ','].includes(before) && tokens[index + 1]?.text === '=>';
    return token.kind === 'word' && !['.', "'"].includes(before) && !isAssociation;
  });
}

/** In lower case. */
export function namesUsedIn(text: string): Set<string> {
  return new Set(directNames(text).map(({ value }) => value));
}

/** Puts other text in the place of identifiers, which `replacements` gives in lower case. */
export function substitute(text: string, replacements: ReadonlyMap<string, string>): string {
  return directNames(text).reduceRight(
    (result, { value, text: name, offset }) =>
      result.slice(0, offset) + (replacements.get(value) ?? name) + result.slice(offset + name.length),
    text,
  );
}

/** In Ada's usual mixed case. */
export const capitalised = (name: string): string =>
  name.toLowerCase().replace(/(?<=^|[_.])./g, (first) => first.toUpperCase());

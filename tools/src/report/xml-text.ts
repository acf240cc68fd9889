// eslint-disable-next-line no-control-regex -- XML cannot hold these, even escaped
const ILLEGAL_IN_XML = /[\0-\b\v-\x1f\x7f\ufffe\uffff]|\p{Surrogate}/gu;

/** Writes the characters that XML cannot hold as backslash escapes. Markup is left for the XML writer to escape. */
export function xmlSafe(text: string): string {
  return text.replaceAll(ILLEGAL_IN_XML, (character) => {
    const code = character.charCodeAt(0);
    return code < 0x100 ? `\\x${code.toString(16).padStart(2, '0')}` : `\\u${code.toString(16)}`;
  });
}

export interface Token {
  kind: 'word' | 'number' | 'string' | 'character' | 'symbol' | 'directive';
  /** As written. */
  text: string;
  /** Words in lower case, strings without their quotes, the rest as written. */
  value: string;
  offset: number;
}

/** After comments, one group for each of `KINDS`. Naming the groups would slow every match. */
const LEXEME = new RegExp(
  [
    /--[^\r\n]*/,
    /(#(?<=^[ \t]*#)[^\r\n]*)/,
    /([A-Za-z\u0080-\uffff][\w\u0080-\uffff]*)/,
    /(\d[\d_]*(?:#[\dA-Fa-f_.]+#|\.\d[\d_]*)?(?:[Ee][+-]?\d[\d_]*)?)/,
    /("[^"\r\n]*(?:""[^"\r\n]*)*")/,
    // Straight after a name or a bracket, a tick starts an attribute or a qualified expression.
    /((?<![\w)])'[^\r\n]')/,
    /(=>|\.\.|\*\*|:=|\/=|>=|<=|<<|>>|<>|\S)/,
  ]
    .map((part) => part.source)
    .join('|'),
  'gm',
);
const KINDS = ['directive', 'word', 'number', 'string', 'character', 'symbol'] as const;

/** The tokens of Ada or project-file text, without comments. A preprocessor line is one token. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (const match of source.matchAll(LEXEME)) {
    const kind = KINDS.find((_, group) => match[group + 1] !== undefined);
    if (!kind) continue;
    const [text] = match;
    const value =
      kind === 'word' ? text.toLowerCase() : kind === 'string' ? text.slice(1, -1).replaceAll('""', '"') : text;
    tokens.push({ kind, text, value, offset: match.index });
  }
  return tokens;
}

/** Tokens as one line of Ada. */
export function spelling(tokens: readonly Token[]): string {
  const isJoined = (before: string, text: string): boolean => /^[.'(]$/.test(before) || /^[.'),]$/.test(text);
  return tokens.map(({ text }, index) => (isJoined(tokens[index - 1]?.text ?? '(', text) ? text : ` ${text}`)).join('');
}

const lenient = new TextDecoder();

/** Everything that gives Ada text its structure is ASCII, so one lenient decoding serves Latin-1 sources too. */
export function sourceText(bytes: Uint8Array): string {
  return lenient.decode(bytes);
}

export function stringLiteral(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

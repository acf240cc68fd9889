import { tokenize, type Token } from '../ada/tokens.js';

const RESERVED = new Set(
  `abort abs abstract accept access aliased all and array at begin body case constant declare delay delta digits do else
  elsif end entry exception exit for function generic goto if in interface is limited loop mod new not null of or others
  out overriding package pragma private procedure protected raise range record rem renames requeue return reverse select
  separate some subtype synchronized tagged task terminate then type until use when while with xor`.split(/\s+/),
);

export interface CodeToken extends Token {
  /** Its value if it is a reserved word or a symbol, else ''. The two-word operators are one token. */
  key: string;
  end: number;
  /** The brackets around it. A bracket is outside itself. */
  depth: number;
}

function withStructure(source: string): CodeToken[] {
  const tokens: CodeToken[] = [];
  let depth = 0;
  for (const token of tokenize(source).filter(({ kind }) => kind !== 'directive')) {
    const previous = tokens.at(-1);
    const isReserved = token.kind === 'word' && RESERVED.has(token.value) && previous?.key !== "'";
    const key = isReserved || token.kind === 'symbol' ? token.value : '';
    const end = token.offset + token.text.length;
    const joined = `${previous?.key ?? ''} ${key}`;
    if (key === ')' || key === ']') depth--;
    if (previous && (joined === 'and then' || joined === 'or else')) Object.assign(previous, { key: joined, end });
    else tokens.push({ ...token, key, end, depth });
    if (key === '(' || key === '[') depth++;
  }
  return tokens;
}

/** The index of the first token from `from` on that is one of `stops` or closes an outer bracket. */
export function endOf(tokens: readonly CodeToken[], from: number, stops: readonly string[]): number {
  const level = tokens[from]?.depth ?? 0;
  let index = from;
  for (let token = tokens[index]; token; token = tokens[++index]) {
    if (token.depth < level || (token.depth === level && stops.includes(token.key))) break;
  }
  return index;
}

/** The tokens of a source without its pragmas and aspects: a contract judges the code, so it is left as it is. */
export function codeTokens(source: string): CodeToken[] {
  const all = withStructure(source);
  let resumeAt = 0;
  let isRaising = false;
  return all.filter(({ key, depth }, index) => {
    if (depth === 0) isRaising = key === 'raise' || (isRaising && key !== ';');
    const startsAspects = key === 'with' && depth === 0 && !isRaising && all[index + 1]?.key !== 'record';
    if (index >= resumeAt && (key === 'pragma' || startsAspects)) resumeAt = endOf(all, index, [';', 'is']);
    return index >= resumeAt;
  });
}

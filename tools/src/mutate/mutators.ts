import { codeTokens, endOf, type CodeToken } from './code-tokens.js';
import type { Edit, Mutant, Source } from './mutant.js';

/** A token, with its neighbours at hand. */
interface Site {
  tokens: readonly CodeToken[];
  index: number;
  token: CodeToken;
  /** The key of the token before. */
  before: string;
}

const OPERATORS = new Map(
  Object.entries({
    '+': ['-'],
    '-': ['+'],
    '*': ['/'],
    '/': ['*'],
    mod: ['rem', '/'],
    rem: ['mod', '/'],
    '=': ['/='],
    '/=': ['='],
    '<': ['>='],
    '<=': ['>'],
    '>': ['<='],
    '>=': ['<'],
    and: ['or'],
    or: ['and'],
    xor: ['or'],
    'and then': ['or else'],
    'or else': ['and then'],
  }),
);
const STRICTNESS = new Map(Object.entries({ '<': '<=', '<=': '<', '>': '>=', '>=': '>' }));
const OPPOSITE_ATTRIBUTES = new Map(
  Object.entries({ first: 'Last', last: 'First', min: 'Max', max: 'Min', succ: 'Pred', pred: 'Succ' }),
);
const AFTER_RANGE = ['loop', ';', '=>', ',', '|', ':=', 'then', 'else', 'elsif', 'is', 'when', 'and', 'or', 'xor'];
const BEFORE_STATEMENT = ['begin', 'then', 'else', 'loop', 'do', '=>', ';'];

/** Edits that replace the tokens from `from` up to `to`. */
function replacing({ tokens }: Site, from: number, to: number, replacements: readonly string[]): Edit[] {
  const [first, last] = [tokens[from], tokens[to - 1]];
  if (!first || !last || to <= from) return [];
  return replacements.map((replacement) => ({ start: first.offset, end: last.end, replacement }));
}

const swapping = (site: Site, ...replacements: (string | undefined)[]): Edit[] =>
  replacing(
    site,
    site.index,
    site.index + 1,
    replacements.filter((text) => text !== undefined),
  );

function operator(site: Site): Edit[] {
  const { token, before } = site;
  const isBinary = ['', ')', ']', 'all', 'null'].includes(before);
  if (isBinary) return swapping(site, ...(OPERATORS.get(token.key) ?? []));
  return ['-', 'not', 'abs'].includes(token.key) && site.tokens[site.index + 1]?.key !== 'null'
    ? swapping(site, '')
    : [];
}

function bound(site: Site): Edit[] {
  const { tokens, index, token, before } = site;
  if (before === "'" && token.kind === 'word') return swapping(site, OPPOSITE_ATTRIBUTES.get(token.value));
  if (token.key !== '..') return swapping(site, STRICTNESS.get(token.key));
  const last = endOf(tokens, index + 1, [...AFTER_RANGE, 'and then', 'or else']) - 1;
  return [...swapping(site, '+ 1 ..'), ...replacing(site, last, last + 1, [`${tokens[last]?.text ?? ''} - 1`])];
}

function condition(site: Site): Edit[] {
  const { tokens, index, token, before } = site;
  const upTo = (stop: string, ...values: string[]): Edit[] =>
    replacing(site, index + 1, endOf(tokens, index + 1, [stop]), values);
  if ((token.key === 'if' && before !== 'end') || token.key === 'elsif') return upTo('then', 'True', 'False');
  // The other value makes a loop endless, which any test notices, and slowly.
  if (token.key === 'while') return upTo('loop', 'False');
  const isExit = before === 'exit' || (before === '' && tokens[index - 2]?.key === 'exit');
  return token.key === 'when' && isExit ? upTo(';', 'True') : [];
}

function deletedStatement(site: Site): Edit[] {
  const { tokens, index, token, before } = site;
  const namesLoop = before === 'loop' && tokens[index - 2]?.key === 'end';
  const starts = token.depth === 0 && BEFORE_STATEMENT.includes(before) && !namesLoop;
  const isSimple = (token.kind === 'word' && token.key === '') || token.key === 'raise';
  if (!isSimple || !starts) return [];
  // A declaration and a named block have a colon, and a component clause has "at".
  const end = endOf(tokens, index, [';', ':', 'at']);
  return tokens[end]?.key === ';' ? replacing(site, index, end, ['null']) : [];
}

const MUTATORS = { operator, bound, condition, 'deleted statement': deletedStatement };

/**
 * Keeps the replacement apart from its neighbours, and later lines where they are: a message that only names
 * another line would pass for a catch.
 */
function fitted({ text }: Source, { start, end, replacement }: Edit): Edit {
  const joins = (left = '', right = ''): string => (/^(\w\w|--)$/.test(left + right) ? ' ' : '');
  const before = joins(text[start - 1], replacement[0] ?? text[end]);
  const after = text.slice(start, end).match(/\r?\n/g)?.join('') ?? joins(replacement.at(-1), text[end]);
  return { start, end, replacement: before + replacement + after };
}

/** Every small fault that we know how to plant in a source, in the order of its text. */
export function mutantsOf(source: Source): Mutant[] {
  const tokens = codeTokens(source.text);
  return tokens.flatMap((token, index) => {
    const site = { tokens, index, token, before: tokens[index - 1]?.key ?? ';' };
    return Object.entries(MUTATORS).flatMap(([mutator, editsAt]) =>
      editsAt(site)
        .filter(
          ({ start, end, replacement }) => source.text.slice(start, end).toLowerCase() !== replacement.toLowerCase(),
        )
        .map((edit): Mutant => ({ mutator, edits: [{ ...fitted(source, edit), source }] })),
    );
  });
}

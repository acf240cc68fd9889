import type { InputFile } from '../files/input-file.js';
import { LastingMemo, remember } from '../files/memo.js';
import { sourceText, tokenize, type Token } from './tokens.js';

/** What ties an Ada source to units and files that no `with` clause names. */
export interface LinkFacts {
  /** It gives the linker a symbol or a constructor, which a program can get without naming the unit. */
  exports: boolean;
  /** The units whose own symbols it may import. */
  linkedUnits: string[];
  linkerOptions: string[];
  /** The files whose content becomes part of its object. */
  embedded: string[];
  /** It embeds a file whose name is worked out. */
  embedsUnknown: boolean;
  /** It names a symbol by more than one literal. */
  linksUnknown: boolean;
}

/** What a source in C, C++, Fortran or assembly names. */
export interface ForeignFacts {
  /** Included, embedded or asked after, in any preprocessor branch. */
  includes: string[];
  linkedUnits: string[];
  /** A macro works out the name of a file. */
  includesUnknown: boolean;
  /** A macro pastes names together, which may be those of Ada symbols. */
  linksUnknown: boolean;
}

const NONE: LinkFacts = {
  exports: false,
  linkedUnits: [],
  linkerOptions: [],
  embedded: [],
  embedsUnknown: false,
  linksUnknown: false,
};
const WORTH_READING = /export|import|linker_|machine_attribute|external_initialization|\.inc(bin|lude)/i;
export const EXPORTING_WORDS = [
  ...['export', 'export_function', 'export_procedure', 'export_object', 'export_valued_procedure'],
  ...['linker_alias', 'linker_constructor', 'linker_destructor', 'linker_section', 'machine_attribute'],
];
const ADA_SYMBOL = /\b(?:_ada_([a-z]\w*)|([a-z][a-z\d]*(?:_[a-z\d]+)*__\w+))/g;
const ASSEMBLER_FILE = /\.(?:incbin|include)\s*\\?"([^"\\\n]+)/g;
const UNKNOWN_ASSEMBLER_FILE = /\.incbin(?!\s*\\?"[^"\\\n]+\\?")/;
const UNKNOWN_INCLUDE = /^\s*#\s*(?:include(?:_next)?|embed)\s+\w/m;
const PASTING = /\w\s*##\s*\w/;
const INCLUDES = [
  // A macro that stands for a quoted name may be what a computed #include takes.
  /#\s*(?:include(?:_next)?|import|embed|define\s+\w+)\s*["<]([^">\s][^">\n]*)[">]/g,
  /__has_(?:include(?:_next)?|embed)\s*\(\s*["<]([^">\n]+)[">]/g,
  /^\s*include\s*['"]([^'"\n]+)['"]/gim,
  ASSEMBLER_FILE,
];

const namesIn = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, name = '']) => name);

/** GNAT calls `A.B.F` `a__b__f`, and a subprogram that is a library unit `_ada_f`. */
function unitsOfSymbols(text: string): string[] {
  const symbols = [...text.matchAll(ADA_SYMBOL)].map(([, whole, inner]) => whole ?? inner ?? '');
  return [...new Set(symbols)].map((symbol) => symbol.replace(/_{2,}/g, '.'));
}

/** The tokens after `at`, up to the end of its pragma or declaration. */
function restOf(tokens: readonly Token[], at: number): Token[] {
  let end = at;
  while (end < tokens.length && tokens[end]?.text !== ';') end++;
  return tokens.slice(at + 1, end);
}

const stringsIn = (tokens: readonly Token[]): string[] =>
  tokens.flatMap(({ kind, value }) => (kind === 'string' ? value : []));

/** Literals with `&` between them make one option. Anything else between them, such as ASCII.NUL, parts two. */
function optionsIn(tokens: readonly Token[]): string[] {
  const text = tokens.map(({ kind, value }) => (kind === 'string' ? value : value === '&' ? '' : ' ')).join('');
  return text.split(' ').filter(Boolean);
}

/** Whether a symbol's name starts at `at`: after `External_Name =>`, or as a later argument of `pragma Import`. */
function startsSymbol(tokens: readonly Token[], at: number): boolean {
  const before = (count: number): string => tokens[at - count]?.value ?? '';
  if (before(1) === '=>') return before(2) === 'external_name' || before(2) === 'link_name';
  return before(1) === ',' && before(6) === 'import' && before(7) === 'pragma' && tokens[at + 1]?.text !== '=>';
}

const namesUnknownSymbol = (tokens: readonly Token[]): boolean =>
  tokens.some(({ kind }, at) => startsSymbol(tokens, at) && (kind !== 'string' || tokens[at + 1]?.text === '&'));

export function readLinkFacts(source: string): LinkFacts {
  if (!WORTH_READING.test(source)) return NONE;
  const tokens = tokenize(source);
  const strings = stringsIn(tokens).join('\n');
  const facts = {
    ...NONE,
    linkedUnits: unitsOfSymbols(strings),
    embedded: namesIn(strings, ASSEMBLER_FILE),
    embedsUnknown: UNKNOWN_ASSEMBLER_FILE.test(strings),
    linksUnknown: namesUnknownSymbol(tokens),
  };
  for (const [at, { kind, value }] of tokens.entries()) {
    if (kind !== 'word' || !['pragma', 'with', ','].includes(tokens[at - 1]?.value ?? '')) continue;
    facts.exports ||= EXPORTING_WORDS.includes(value);
    if (value === 'linker_options') facts.linkerOptions = [...facts.linkerOptions, ...optionsIn(restOf(tokens, at))];
    if (value !== 'external_initialization') continue;
    const [, name, next] = restOf(tokens, at);
    if (name?.kind === 'string' && next?.text !== '&') facts.embedded.push(name.value);
    else facts.embedsUnknown = true;
  }
  return facts;
}

/** The literals from which a name may be worked out. */
export function stringsOf(file: InputFile): string[] {
  return stringsIn(tokenize(sourceText(file.bytes)));
}

export function readForeignFacts(source: string): ForeignFacts {
  const text = source.replaceAll(/\\\r?\n/g, '');
  return {
    includes: [...new Set(INCLUDES.flatMap((pattern) => namesIn(text, pattern)))],
    linkedUnits: unitsOfSymbols(text),
    includesUnknown: UNKNOWN_INCLUDE.test(text) || UNKNOWN_ASSEMBLER_FILE.test(text),
    linksUnknown: PASTING.test(text),
  };
}

const ofAda = new LastingMemo<string, LinkFacts>();
const ofForeign = new LastingMemo<string, ForeignFacts>();

export function linkFactsOf(file: InputFile): LinkFacts {
  return remember(ofAda, file.digest, () => readLinkFacts(sourceText(file.bytes)));
}

export function foreignFactsOf(file: InputFile): ForeignFacts {
  return remember(ofForeign, file.digest, () => readForeignFacts(sourceText(file.bytes)));
}

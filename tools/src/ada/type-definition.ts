import { splitTokens } from './aspects.js';
import { readMark, readNames, type Declaration } from './package-spec.js';
import { TokenCursor } from './token-cursor.js';
import { spelling, type Token } from './tokens.js';

/** A subtype mark, which is empty for an anonymous access type, and the constraint after it. All text is as written. */
export interface Indication {
  mark: string;
  constraint: string;
}

export interface WrittenComponent extends Indication {
  name: string;
  hasDefault: boolean;
}

/** The components of a record, or of one of its variants. */
export interface ComponentList<Component> {
  components: Component[];
  variants: { discriminant: string; cases: { choices: string; layout: ComponentList<Component> }[] }[];
}

export type TypeDefinition = { isLimited: boolean; isAbstract: boolean } & (
  | { kind: 'integer' | 'enumeration' | 'float' | 'fixed' | 'private' | 'access' | 'other' }
  /** An index is a mark only where the array is unconstrained. */
  | { kind: 'array'; indexes: string[]; isConstrained: boolean; element: Indication }
  | { kind: 'record'; layout: ComponentList<WrittenComponent> }
  /** A subtype, or a derived type. */
  | { kind: 'parent'; parent: Indication; extension?: ComponentList<WrittenComponent> }
);

function readIndication(cursor: TokenCursor): Indication {
  cursor.accept('aliased');
  return { mark: readMark(cursor), constraint: spelling(cursor.until(':=', ';', 'with', 'and')) };
}

function readComponents(tokens: readonly Token[]): WrittenComponent[] {
  const cursor = new TokenCursor(tokens);
  const names = readNames(cursor);
  if (!cursor.accept(':')) return [];
  const indication = readIndication(cursor);
  return names.map((name) => ({ name, ...indication, hasDefault: cursor.at(':=') }));
}

function readLayout(cursor: TokenCursor): ComponentList<WrittenComponent> {
  const layout: ComponentList<WrittenComponent> = { components: [], variants: [] };
  while (!cursor.done && !cursor.at('end', 'when')) {
    if (cursor.accept('case')) {
      const discriminant = spelling(cursor.until('is'));
      cursor.until('when');
      const cases = [];
      while (cursor.accept('when')) {
        const choices = spelling(cursor.until('=>'));
        cursor.next();
        cases.push({ choices, layout: readLayout(cursor) });
      }
      layout.variants.push({ discriminant, cases });
      cursor.until(';');
    } else layout.components.push(...readComponents(cursor.until(';')));
    cursor.next();
  }
  return layout;
}

function readRecord(cursor: TokenCursor): ComponentList<WrittenComponent> | undefined {
  if (cursor.accept('record')) return readLayout(cursor);
  return cursor.at('null') ? { components: [], variants: [] } : undefined;
}

/** Nothing for unknown discriminants. */
export function discriminantsOf({ discriminants }: Declaration): WrittenComponent[] | undefined {
  if (discriminants[1]?.text === '<>') return undefined;
  return splitTokens(discriminants.slice(1, -1), ';').flatMap(readComponents);
}

const SIMPLE_KINDS = {
  range: 'integer',
  mod: 'integer',
  '(': 'enumeration',
  digits: 'float',
  delta: 'fixed',
  private: 'private',
  access: 'access',
  not: 'access',
} as const;

/** Of a type or a subtype. */
export function readTypeDefinition({ kind, tail }: Declaration): TypeDefinition {
  const cursor = new TokenCursor(tail, 1);
  const words = [];
  while (cursor.at('abstract', 'tagged', 'limited', 'synchronized')) words.push(cursor.next()?.value);
  const traits = { isLimited: words.includes('limited'), isAbstract: words.includes('abstract') };
  if (kind === 'subtype' || cursor.accept('new')) {
    const parent = readIndication(cursor);
    cursor.until('with', ';');
    const isExtended = kind === 'type' && cursor.accept('with');
    if (isExtended && cursor.at('private')) return { ...traits, kind: 'private' };
    return { ...traits, kind: 'parent', parent, extension: isExtended ? readRecord(cursor) : undefined };
  }
  if (cursor.accept('array') && cursor.accept('(')) {
    const written = splitTokens(cursor.until(')'), ',').map(spelling);
    cursor.skipPast('of');
    const indexes = written.map((index) => index.replace(/ range <>$/i, ''));
    const isConstrained = indexes[0] === written[0];
    return { ...traits, kind: 'array', indexes, isConstrained, element: readIndication(cursor) };
  }
  const simple = Object.entries(SIMPLE_KINDS).find(([word]) => cursor.at(word))?.[1];
  const layout = simple ? undefined : readRecord(cursor);
  return layout ? { ...traits, kind: 'record', layout } : { ...traits, kind: simple ?? 'other' };
}

/** Those of all its variants too. */
export function allComponents<Component>({ components, variants }: ComponentList<Component>): Component[] {
  return [...components, ...variants.flatMap(({ cases }) => cases.flatMap(({ layout }) => allComponents(layout)))];
}

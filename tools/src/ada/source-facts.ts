import type { InputFile } from '../files/input-file.js';
import { LastingMemo, remember } from '../files/memo.js';
import { TokenCursor } from './token-cursor.js';
import { sourceText, tokenize } from './tokens.js';
import { readWithClause } from './with-clause.js';

/** What a source says about the units that it needs. Names are in lower case. */
export interface SourceFacts {
  /** Named in any kind of `with` clause, in any preprocessor branch. */
  withs: string[];
  /** A preprocessor symbol stands in a `with` clause, so `withs` may be incomplete. */
  uncertain: boolean;
  isSubunit: boolean;
  /** It says with `pragma No_Body` that it is no body at all. */
  isNoBody: boolean;
  hasStubs: boolean;
  /** The body of a library-level procedure with no parameters. */
  couldBeMain: boolean;
}

export function readSourceFacts(source: string): SourceFacts {
  const tokens = tokenize(source).filter((token) => token.kind !== 'directive');
  const facts: SourceFacts = {
    withs: [],
    uncertain: false,
    isSubunit: false,
    isNoBody: tokens[0]?.value === 'pragma' && tokens[1]?.value === 'no_body',
    hasStubs: false,
    couldBeMain: false,
  };
  const cursor = new TokenCursor(tokens);
  let inContextClause = true;
  // Each turn starts after a semicolon. Preprocessor branches can put clauses after the start of a unit.
  while (!cursor.done) {
    const clause = readWithClause(cursor);
    if (clause) {
      for (const unit of clause.units) facts.withs.push(unit.toLowerCase());
      facts.uncertain ||= clause.isUncertain;
    } else if (cursor.accept('separate')) {
      facts.isSubunit = true;
      inContextClause = false;
    } else if (inContextClause && !cursor.at('use', 'pragma')) {
      inContextClause = false;
      facts.couldBeMain = cursor.accept('procedure') && cursor.name() !== '' && cursor.at('is', 'with');
    }
    for (let token = cursor.next(); token && token.text !== ';'; token = cursor.next()) {
      if (token.kind === 'word' && token.value === 'separate') facts.hasStubs = true;
    }
  }
  return facts;
}

const known = new LastingMemo<string, SourceFacts>();

export function factsOf(file: InputFile): SourceFacts {
  return remember(known, file.digest, () => readSourceFacts(sourceText(file.bytes)));
}

/** `a.b.c` gives `a`, `a.b` and `a.b.c`. */
export function withAncestors(unit: string): string[] {
  const units: string[] = [];
  for (let dot = unit.indexOf('.'); dot >= 0; dot = unit.indexOf('.', dot + 1)) units.push(unit.slice(0, dot));
  return [...units, unit];
}

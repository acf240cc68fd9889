import type { InputFile } from '../files/input-file.js';
import { LastingMemo, remember } from '../files/memo.js';
import { TokenCursor } from './token-cursor.js';
import { sourceText, tokenize } from './tokens.js';

/** What a source, or a file of configuration pragmas, says about SPARK. */
export interface SparkClaim {
  /** The value of its first SPARK_Mode, if it has one. */
  mode: 'on' | 'off' | undefined;
  /** That SPARK_Mode comes before anything that the unit declares, so it is the unit's own. */
  isOutermost: boolean;
  /** gnatprove analyses a generic or a renaming only where it is used. */
  isTemplate: boolean;
}

function readClaim(source: string): SparkClaim {
  const cursor = new TokenCursor(tokenize(source));
  let isTemplate = false;
  let declarations = 0;
  while (!cursor.done && !cursor.at('spark_mode')) {
    if (cursor.at('generic', 'renames') && declarations <= 1) isTemplate = true;
    if (cursor.at('package', 'procedure', 'function', 'task', 'protected')) declarations++;
    cursor.next();
  }
  if (!cursor.accept('spark_mode')) return { mode: undefined, isOutermost: false, isTemplate };
  const value = cursor.accept('(', '=>') ? cursor.name() : 'on';
  while (!cursor.done && !cursor.at('is', 'renames') && declarations === 0) {
    if (cursor.at('generic')) isTemplate = true;
    cursor.next();
  }
  return {
    mode: value === 'on' ? 'on' : 'off',
    isOutermost: declarations <= 1,
    isTemplate: isTemplate || cursor.at('renames'),
  };
}

const known = new LastingMemo<string, SparkClaim>();

export function sparkClaimOf(file: InputFile): SparkClaim {
  return remember(known, file.digest, () => readClaim(sourceText(file.bytes)));
}

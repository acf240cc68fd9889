import { applyEdits, modify, type JSONPath } from 'jsonc-parser';
import { UsageError } from '../../errors.js';
import { parseSettings } from '../../files/json.js';
import { decodeText } from '../../files/read.js';
import type { Draft } from './draft.js';

const bytesOf = (draft: Draft, path: string): Buffer => draft.read(path) ?? Buffer.from('{}\n');

/** A file that is absent counts as empty. */
export function readJson(draft: Draft, path: string): object {
  const value = parseSettings(bytesOf(draft, path), path);
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw new UsageError(`${path} does not hold a JSON object. Mend it first.`);
  return value;
}

/** Sets one value, and keeps the file's comments and layout. The index -1 appends to a list. */
export function setInJson(draft: Draft, path: string, key: JSONPath, value: unknown): void {
  const text = decodeText(bytesOf(draft, path), path);
  const [indent = '  '] = /^[ \t]+(?=")/m.exec(text) ?? [];
  const formattingOptions = { insertSpaces: indent.startsWith(' '), tabSize: indent.length };
  draft.write(path, applyEdits(text, modify(text, key, value, { formattingOptions })));
}

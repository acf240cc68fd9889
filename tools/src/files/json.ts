import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { UsageError } from '../errors.js';
import { decodeText } from './read.js';

/** Reads a settings file. As in nx.json, comments and trailing commas are allowed. */
export function parseSettings(bytes: Uint8Array, label: string): unknown {
  const source = decodeText(bytes, label);
  const errors: ParseError[] = [];
  let data: unknown;
  try {
    data = parse(source, errors, { allowTrailingComma: true });
  } catch (error) {
    throw error instanceof RangeError ? new UsageError(`${label} is nested too deeply to be read.`) : error;
  }
  const [first] = errors;
  if (!first) return data;
  const line = source.slice(0, first.offset).split('\n').length;
  throw new UsageError(`${label}:${line}: not valid JSON (${printParseErrorCode(first.error)}).`);
}

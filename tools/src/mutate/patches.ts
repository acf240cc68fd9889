import { readFileSync } from 'node:fs';
import { applyPatch, parsePatch, type StructuredPatch } from 'diff';
import { messageOf, UsageError } from '../errors.js';
import type { Mutant, Source, SourceEdit } from './mutant.js';

/** A patch may start from the workspace, from the repository above it or from the library. */
function sourceNamed(written: string, sources: readonly Source[]): Source {
  const path = written.replace(/^(?:[ab]|\.)\//, '');
  const exact = sources.filter(({ label }) => label === path);
  const found = exact.length > 0 ? exact : sources.filter((source) => `/${source.path}`.endsWith(`/${path}`));
  const [only] = found;
  if (only && found.length === 1) return only;
  throw new Error(only ? `${path} names ${found.length} files` : `${path} is no file of a library under test`);
}

/** The one stretch of text that holds every difference. */
function editBetween(source: Source, after: string): SourceEdit {
  const before = source.text;
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let tail = 0;
  while (tail < Math.min(before.length, after.length) - start && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return { source, start, end: before.length - tail, replacement: after.slice(start, after.length - tail) };
}

function editsOf(parts: readonly StructuredPatch[], sources: readonly Source[]): SourceEdit[] {
  const texts = new Map<Source, string>();
  for (const part of parts) {
    const names = [part.oldFileName, part.newFileName];
    if (names.includes('/dev/null')) throw new Error('it adds or deletes a file, but a mutant can only change one');
    if (part.hunks.length === 0) continue;
    const source = sourceNamed(Buffer.from(part.newFileName ?? '', 'latin1').toString(), sources);
    const after = applyPatch(texts.get(source) ?? source.text, part);
    if (after === false) throw new Error(`it does not apply to ${source.label} as that is now. Make it again`);
    texts.set(source, after);
  }
  return [...texts].flatMap(([source, after]) => (after === source.text ? [] : [editBetween(source, after)]));
}

export function readPatch(file: string, sources: readonly Source[]): Mutant {
  try {
    const text = readFileSync(file, 'latin1').replace(/^\xef\xbb\xbf/, '');
    const [first, ...rest] = editsOf(parsePatch(text), sources);
    if (!first) throw new Error('it changes nothing. Expected a unified diff in UTF-8, as "git diff" writes');
    return { mutator: 'patch', name: file, edits: [first, ...rest] };
  } catch (error) {
    throw new UsageError(`${file}: ${messageOf(error)}.`);
  }
}

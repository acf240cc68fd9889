import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { TestFailure } from '../errors.js';
import { remove, replaceUserFile } from '../files/write.js';
import { bytesOfText, withVisibleBytes } from './bytes.js';
import { masked, withVisibleMasks } from './masks.js';
import { comparedLines, withoutFeedback, type BaselineStyle } from './normalise.js';

const MAX_EDITS_SHOWN = 2000;

/** The baseline that a run's output would make. */
export interface ProposedBaseline {
  /** Relative to the test's directory, which it leaves if the baseline came from elsewhere. */
  file: string;
  /** Null when there should be no file. */
  content: string | null;
}

export class OutputMismatch extends TestFailure {
  constructor(
    readonly diff: string,
    readonly proposed?: ProposedBaseline,
    message = 'unexpected output',
  ) {
    super(message);
  }
}

export const textOf = (lines: readonly string[]): string => lines.map((line) => `${line}\n`).join('');

/** A unified diff of the lines that count, or undefined when they are the same. */
export async function differences(
  expected: string,
  output: string,
  style: BaselineStyle,
  masks: readonly string[] = [],
): Promise<string | undefined> {
  const linesOf = (text: string): string[] =>
    masked(comparedLines(style === 'program' ? text : withoutFeedback(text), style), masks);
  const [before, after] = [linesOf(expected), linesOf(output)];
  if (textOf(before) === textOf(after)) return undefined;
  const { structuredPatch } = await import('diff');
  const patch = structuredPatch('', '', textOf(before), textOf(after), '', '', {
    context: 1,
    maxEditLength: MAX_EDITS_SHOWN,
  });
  const body = patch?.hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]) ?? [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  return withVisibleBytes(withVisibleMasks(textOf(['--- expected', '+++ output', ...body])));
}

/**
 * Writes or removes a baseline of the test in `folder`. Other tests may read a file that a link leads to, so it returns
 * the words that name such a file, from the workspace's `root`. They are empty when no link was followed.
 */
export function writeBaseline(root: string, folder: string, { file, content }: ProposedBaseline): string {
  const path = join(realpathSync(folder), file);
  if (content === null) remove(path);
  else replaceUserFile(path, bytesOfText(content));
  if (!existsSync(dirname(path))) return '';
  // Removing a link leaves the file that it leads to.
  const changed = content === null ? join(realpathSync(dirname(path)), basename(path)) : realpathSync(path);
  const isOwn = changed === path;
  return isOwn ? '' : `, through a link, at ${relative(realpathSync(root), changed)}`;
}

import { runInNewContext } from 'node:vm';
import { hasCode, TestError } from '../errors.js';

const MOST_SECONDS = 10;
/** No output has it, and no pattern for letters or digits takes it apart. */
const MATCH = '\udc00';

/** The lines with every match of the patterns made the same. A pattern sees one line at a time. */
export function masked(lines: string[], patterns: readonly string[]): string[] {
  if (patterns.length === 0) return lines;
  const expressions = patterns.map((pattern) => new RegExp(pattern, 'g'));
  const maskLine = (line: string): string =>
    expressions.reduce((text, expression) => text.replaceAll(expression, (match) => match && MATCH), line);
  try {
    // Only a script's timeout can stop a pattern that backtracks without end.
    const work = (): string[] => lines.map(maskLine);
    return runInNewContext('work()', { work }, { timeout: MOST_SECONDS * 1000 }) as string[];
  } catch (error) {
    if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
    throw new TestError(`The patterns of "mask" took more than ${MOST_SECONDS} s on the output. Simplify them.`);
  }
}

export const withVisibleMasks = (text: string): string => text.replaceAll(new RegExp(MATCH, 'gu'), '<masked>');

import { splitLines } from './normalise.js';

const MESSAGE = /^(.+?):(\d+):(\d+): ((?:low|medium|high): .*)$/;

/** A line in which a prover's front end reports a check that is not proved. */
export interface CheckMessage {
  file: string;
  line: number;
  column: number;
  /** From the severity on. */
  message: string;
}

export function checkMessagesIn(text: string): CheckMessage[] {
  return splitLines(text).flatMap((written) => {
    const [, file, line, column, message = ''] = MESSAGE.exec(written.trimEnd()) ?? [];
    return file === undefined ? [] : [{ file, line: Number(line), column: Number(column), message }];
  });
}

export const messageLine = ({ file, line, column, message }: CheckMessage): string =>
  `${file}:${line}:${column}: ${message}`;

export function counterexampleIn(message: string): string | undefined {
  return /\(e\.g\. when (.*?)\)(?: \[[a-z].*)?$/.exec(message)?.[1];
}

/** What a message says of its check, without what changes with its place, the release or the prover's effort. */
export function gistOf(message: string): string {
  return message
    .replace(/^\w+: /, '')
    .replace(/(, cannot prove | \(e\.g\. when | \[[a-z]).*?(?=, in instantiation at |$)/g, '')
    .replace(/( \(e\.g\. when | \[[a-z]).*/, '')
    .replaceAll(/(\.ad[sb]:|\bline )\d+/g, '$1');
}

/** Tells, for each thing that it is asked about in turn, whether one more of that name was known. */
export function oneEachOf(known: readonly string[]): (name: string) => boolean {
  const left = new Map<string, number>();
  for (const name of known) left.set(name, (left.get(name) ?? 0) + 1);
  return (name) => {
    const count = left.get(name) ?? 0;
    left.set(name, count - 1);
    return count > 0;
  };
}

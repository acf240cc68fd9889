import { constants } from 'node:os';

const ENDINGS = {
  P: 'returned',
  R: 'own-precondition',
  A: 'bad-argument',
  F: 'raised',
  C: 'crashed',
  // An exception ended another task.
  T: 'crashed',
  H: 'hung',
  U: 'unrun',
} as const;

export interface CaseOutcome {
  /** `unrun` is for the cases of a batch that follow one that hung. */
  ending: (typeof ENDINGS)[keyof typeof ENDINGS];
  /** How many times the case reached `Begin_Call`. */
  calls: number;
  /** What it gave to `Put`, one character for each byte. */
  values: string[];
  /** The exception's name and message, or how the process or a task died. */
  message: string;
}

const ESCAPES: Record<string, string> = { t: '\t', n: '\n' };

function unescape(text: string): string {
  return text.includes('\\') ? text.replaceAll(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter) : text;
}

function describeDeath(waitStatus: number): string {
  const signal = Object.entries(constants.signals).find(([, number]) => number === (waitStatus & 0x7f))?.[0];
  return signal ? `the program died of ${signal}` : `the program exited with status ${waitStatus >> 8}`;
}

/** Reads an answer in the form that nx_harness-channel.ads describes. */
export function readOutcome(line: string, caseSeconds: number): CaseOutcome {
  const start = line.lastIndexOf('\t') + 1;
  const space = line.indexOf(' ', start);
  const ending = ENDINGS[line[start] as keyof typeof ENDINGS];
  let message = unescape(line.slice(space + 1));
  if (line[start] === 'C') message = describeDeath(Number(message));
  if (ending === 'hung') message = `no answer within ${caseSeconds} s`;
  const values =
    start === 0
      ? []
      : line
          .slice(0, start - 1)
          .split('\t')
          .map(unescape);
  return { ending, calls: Number(line.slice(start + 1, space)), values, message };
}

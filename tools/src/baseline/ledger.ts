import { basename } from 'node:path';
import { TestError } from '../errors.js';
import { splitLines } from './normalise.js';

const HEADING = '-- What the proof leaves open. "nx-ada accept" writes this file.';
const ENTRY = /^(.+?), +(\S+): +(\d+) +(unproved|justified|assumed|not +analysed) +\((.+)\)$/;
const NO_SUBPROGRAM = '-';

/** What an entry counts. It has no line number, so that moving code changes nothing. */
export interface Topic {
  file: string;
  subprogram: string;
  standing: string;
  kind: string;
}

/** The count of each topic, by `keyOf`. */
export type Ledger = Map<string, number>;

export function keyOf({ file, subprogram, standing, kind }: Topic): string {
  return [basename(file), subprogram || NO_SUBPROGRAM, standing.replace(/[_ ]+/, ' '), kind].join('\t');
}

export const fileOf = (key: string): string => key.slice(0, key.indexOf('\t'));

export function entryText(key: string, count: number): string {
  const [file = '', subprogram = '', standing = '', kind = ''] = key.split('\t');
  return `${file}, ${subprogram}: ${count} ${standing} (${kind})`;
}

function add(ledger: Ledger, topic: Topic, count: number): void {
  ledger.set(keyOf(topic), (ledger.get(keyOf(topic)) ?? 0) + count);
}

export function ledgerOf(topics: readonly Topic[]): Ledger {
  const ledger: Ledger = new Map();
  for (const topic of topics) add(ledger, topic, 1);
  return ledger;
}

export function ledgerText(ledger: Ledger): string {
  const entries = [...ledger.keys()].sort().map((key) => entryText(key, ledger.get(key) ?? 0));
  return `${[HEADING, ...entries].join('\n')}\n`;
}

/** Undefined for a baseline that is no ledger, but gnatprove's own messages. */
export function readLedger(text: string, label: string): Ledger | undefined {
  const lines = splitLines(text).map((line) => line.trim());
  if (!lines.some((line) => line === HEADING || ENTRY.test(line))) return undefined;
  const ledger: Ledger = new Map();
  for (const [index, line] of lines.entries()) {
    if (line === '' || line.startsWith('--')) continue;
    const [, file, subprogram = '', count, standing = '', kind = ''] = ENTRY.exec(line) ?? [];
    if (file === undefined) {
      throw new TestError(
        `${label}:${index + 1}: expected an entry such as "p.adb, P.Add: 1 unproved (overflow check)", but found ` +
          `"${line}". Mend the line, or delete the file and run "nx-ada accept" after the next run.`,
      );
    }
    add(ledger, { file, subprogram, standing, kind }, Number(count));
  }
  return ledger;
}

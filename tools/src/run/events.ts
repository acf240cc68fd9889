import { appendFileSync, closeSync, fstatSync, openSync, readSync } from 'node:fs';
import type { TestResult } from '../report/result.js';

export type RunEvent =
  | { type: 'started' | 'progress'; project: string; text?: string }
  | { type: 'result'; project: string; result: TestResult };

/** A file that the processes of one run append to, one line of JSON for each event. */
export class EventLog {
  private offset = 0;

  constructor(readonly path: string) {}

  append(...events: RunEvent[]): void {
    // The leading line break ends a line that a killed writer left unfinished.
    appendFileSync(this.path, events.map((event) => `\n${JSON.stringify(event)}\n`).join(''));
  }

  /** The events since the last call. */
  readNew(): RunEvent[] {
    const descriptor = openSync(this.path, 'a+');
    const bytes = Buffer.allocUnsafe(fstatSync(descriptor).size - this.offset);
    readSync(descriptor, bytes, 0, bytes.length, this.offset);
    closeSync(descriptor);
    const events: RunEvent[] = [];
    let start = 0;
    for (let end = bytes.indexOf('\n'); end >= 0; start = end + 1, end = bytes.indexOf('\n', start)) {
      try {
        if (end > start) events.push(JSON.parse(bytes.toString('utf8', start, end)) as RunEvent);
      } catch {
        // Its test is reported as having no result.
      }
    }
    this.offset += start;
    return events;
  }
}

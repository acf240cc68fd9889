import { textOfBytes, withVisibleBytes } from '../baseline/bytes.js';

/** One record that a probe wrote. See libs/probes. */
export interface ProbeEvent {
  process: string;
  seconds: number;
  kind: string;
  fields: string[];
}

/** A record is a line of fields, each a blank, a length, a colon and that many bytes. One that is cut short is dropped. */
export function readEvents(bytes: Buffer): ProbeEvent[] {
  const events: ProbeEvent[] = [];
  let record: string[] = [];
  for (let at = 0; at < bytes.length;) {
    if (bytes.toString('latin1', at, at + 1) === '\n') {
      const [process = '', microseconds = '', kind = '', ...fields] = record;
      events.push({ process, seconds: Number(microseconds) / 1e6, kind, fields });
      record = [];
      at++;
      continue;
    }
    const [head, length] = /^ (\d+):/.exec(bytes.toString('latin1', at, at + 12)) ?? [];
    if (head === undefined) break;
    const start = at + head.length;
    at = start + Number(length);
    record.push(withVisibleBytes(textOfBytes(bytes.subarray(start, at))));
  }
  return events;
}

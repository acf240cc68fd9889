import fc from 'fast-check';
import { bytesOfText, textOfBytes } from '#src/baseline/bytes.js';
import { readEvents } from '#src/programs/events.js';

const seeded = { seed: 17, numRuns: 300 };
const pieces = fc.oneof(
  fc.uint8Array({ maxLength: 3 }),
  fc.string({ unit: 'binary', maxLength: 3 }).map((text) => Buffer.from(text)),
);

test('any bytes survive as text, through JSON too', () => {
  const survives = (parts) => {
    const bytes = Buffer.concat(parts);
    expect(bytesOfText(JSON.parse(JSON.stringify(textOfBytes(bytes))))).toEqual(bytes);
  };
  fc.assert(fc.property(fc.array(pieces), survives), seeded);
});

test("a probe's records keep any text, and one that is cut short is dropped", () => {
  const record = (fields) =>
    `${['7', '2000000', 'kind', ...fields].map((text) => ` ${Buffer.byteLength(text)}:${text}`).join('')}\n`;
  const field = fc.string({ unit: fc.constantFrom(...' 1:\n\0é') });
  const isRead = (records, cut) => {
    const bytes = Buffer.from(records.map(record).join(''));
    expect(readEvents(bytes)).toEqual(records.map((fields) => ({ process: '7', seconds: 2, kind: 'kind', fields })));
    expect(readEvents(bytes.subarray(0, -cut))).toEqual(readEvents(bytes).slice(0, -1));
  };
  fc.assert(fc.property(fc.array(fc.array(field)), fc.integer({ min: 1, max: 12 }), isRead), seeded);
});

import { isUtf8 } from 'node:buffer';

// Output is compared as bytes, and handled as text. A byte that is no part of UTF-8 becomes a lone surrogate, which
// UTF-8 cannot hold, so two texts are equal only if their bytes are.

const STRAY_BASE = 0xdc00;
const STRAY = /([\udc80-\udcff])/gu;
const SEQUENCE = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

export const BYTE_ORDER_MARK = '\ufeff';

export function textOfBytes(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replaceAll(SEQUENCE, (sequence) => {
    const part = Buffer.from(sequence, 'latin1');
    return isUtf8(part) ? part.toString() : String.fromCharCode(...[...part].map((byte) => STRAY_BASE + byte));
  });
}

export function bytesOfText(text: string): Buffer {
  const parts = text.split(STRAY);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 === 0 ? Buffer.from(part) : Buffer.of(part.charCodeAt(0) - STRAY_BASE))),
  );
}

/** Spells out what a reader could not see. */
export function withVisibleBytes(text: string): string {
  return text
    .replaceAll(STRAY, (stray) => `\\x${(stray.charCodeAt(0) - STRAY_BASE).toString(16)}`)
    .replaceAll(BYTE_ORDER_MARK, '<byte order mark>');
}

const ELF_64_LITTLE_ENDIAN = Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1]);
const SECTION = { bits: 1, symbols: 2, relocations: [4, 9] };
const WRITABLE = 1;
/** For the whole program, and for each thread. */
const DATA_SYMBOLS = [1, 6];

interface Datum {
  symbol: string;
  size: number;
  isWritable: boolean;
  /** If the object file holds all of it. */
  bytes?: Buffer;
}

/** Nothing for another kind of object file. */
function dataIn(object: Buffer): Datum[] | undefined {
  if (!object.subarray(0, 6).equals(ELF_64_LITTLE_ENDIAN)) return undefined;
  const long = (from: Buffer, at: number): number => Number(from.readBigUInt64LE(at));
  const sections = Array.from({ length: object.readUInt16LE(0x3c) }, (_, index) => {
    const header = object.subarray(long(object, 0x28) + index * 64);
    const [start, size] = [long(header, 24), long(header, 32)];
    return {
      kind: header.readUInt32LE(4),
      flags: header.readUInt32LE(8),
      bytes: object.subarray(start, start + size),
      link: header.readUInt32LE(40),
      info: header.readUInt32LE(44),
    };
  });
  // The linker has yet to fill in part of these.
  const unfinished = sections.filter(({ kind }) => SECTION.relocations.includes(kind)).map(({ info }) => info);
  const data: Datum[] = [];
  for (const { bytes, link } of sections.filter(({ kind }) => kind === SECTION.symbols)) {
    const names = sections[link]?.bytes.toString('latin1') ?? '';
    for (let at = 0; at < bytes.length; at += 24) {
      const index = bytes.readUInt16LE(at + 6);
      if (index === 0 || !DATA_SYMBOLS.includes(bytes.readUInt8(at + 4) & 0xf)) continue;
      const [home, name, start, size] = [
        sections[index],
        bytes.readUInt32LE(at),
        long(bytes, at + 8),
        long(bytes, at + 16),
      ];
      const isWhole = home?.kind === SECTION.bits && !unfinished.includes(index);
      data.push({
        symbol: names.slice(name, names.indexOf('\0', name)),
        size,
        isWritable: !home || (home.flags & WRITABLE) !== 0,
        bytes: isWhole ? home.bytes.subarray(start, start + size) : undefined,
      });
    }
  }
  return data;
}

/**
 * The bytes of each constant, by symbol. The dumps show neither the contents of a table nor that it cannot change,
 * and its place in a read-only section shows both.
 */
export function readConstants(object: Buffer): Map<string, Buffer> {
  return new Map(
    dataIn(object)?.flatMap(({ symbol, isWritable, bytes }) => (bytes && !isWritable ? [[symbol, bytes]] : [])),
  );
}

/** The data that may change, or nothing if that cannot be told. */
export function readVariables(object: Buffer): { symbol: string; size: number }[] | undefined {
  return dataIn(object)?.filter(({ isWritable }) => isWritable);
}

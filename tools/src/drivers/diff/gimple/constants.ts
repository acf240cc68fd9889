const ELF_64_LITTLE_ENDIAN = Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1]);
const SECTION = { bits: 1, symbols: 2, relocations: [4, 9] };
const WRITABLE = 1;
const DATA_SYMBOL = 1;

/**
 * The bytes of each constant in an object file, by symbol. The dumps show neither the contents of a table nor that
 * it cannot change, and its place in a read-only section shows both. Another kind of object file gives none.
 */
export function readConstants(object: Buffer): Map<string, Buffer> {
  const constants = new Map<string, Buffer>();
  if (!object.subarray(0, 6).equals(ELF_64_LITTLE_ENDIAN)) return constants;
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
  for (const { bytes, link } of sections.filter(({ kind }) => kind === SECTION.symbols)) {
    const names = sections[link]?.bytes.toString('latin1') ?? '';
    for (let at = 0; at < bytes.length; at += 24) {
      const index = bytes.readUInt16LE(at + 6);
      const home = sections[index];
      const isData = (bytes.readUInt8(at + 4) & 0xf) === DATA_SYMBOL;
      if (!isData || home?.kind !== SECTION.bits || home.flags & WRITABLE || unfinished.includes(index)) continue;
      const [name, start] = [bytes.readUInt32LE(at), long(bytes, at + 8)];
      constants.set(
        names.slice(name, names.indexOf('\0', name)),
        home.bytes.subarray(start, start + long(bytes, at + 16)),
      );
    }
  }
  return constants;
}

import { text } from 'node:stream/consumers';
import type { TestRun } from '../steps/test-run.js';
import { nm } from './needs.js';

export interface LinkSymbol {
  name: string;
  address: number;
  size: number;
  isDefined: boolean;
  isGlobal: boolean;
  isPerThread: boolean;
  isWritable: boolean;
}

export async function symbolsOf(run: TestRun, files: string[]): Promise<LinkSymbol[]> {
  const listing = run.converse((await run.setting.tools.require(nm)).path, ['--format=sysv', ...files]);
  const [table] = await Promise.all([text(listing.stdout), listing.finish()]);
  return table.split('\n').flatMap((row) => {
    const [name = '', address = '', kind, type, size = ''] = row.split('|').map((cell) => cell.trim());
    if (kind === undefined) return [];
    const place = { address: parseInt(address, 16), size: parseInt(size, 16) || 0 };
    const isWritable = /[bd]/i.test(kind) && !/\.data\.rel\.ro/.test(row);
    return [
      {
        name,
        ...place,
        isWritable,
        isDefined: address !== '',
        isGlobal: /[A-Z]/.test(kind),
        isPerThread: type === 'TLS',
      },
    ];
  });
}

export function addressOf(symbols: readonly LinkSymbol[], name: string): number | undefined {
  return symbols.find((symbol) => symbol.name === name)?.address;
}

/** The harness takes every address as an offset from this symbol. */
export const DATA_START = '__data_start';

/** The kinds of nx_harness-callees.ads, in order. A name that a user chose has no capital letter in its symbol. */
const CALLEES = [/Predicate/, /__\w*[a-z\d]P(__\d+)*(\.\d+)?$/];

/** For each kind of subprogram that the compiler makes, how many there are, and where. */
export function calleeOffsets(symbols: readonly LinkSymbol[]): number[] {
  const start = addressOf(symbols, DATA_START) ?? 0;
  return CALLEES.flatMap((kind) => {
    const found = symbols.filter(({ name, isDefined }) => isDefined && kind.test(name));
    return [found.length, ...found.map(({ address }) => address - start)];
  });
}

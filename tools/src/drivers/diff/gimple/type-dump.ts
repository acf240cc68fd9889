import type { Layout } from '../symbolic/range.js';

/** The layouts of a unit's integer types, by name. A name that stands for two layouts has none. */
export type Layouts = Map<string, Layout | undefined>;

/** GCC's own types. The harness needs 128-bit integers, so the target is a 64-bit one. */
const BUILT_IN: Record<string, Layout | undefined> = {
  'signed char': { bits: 8, signed: true },
  'unsigned char': { bits: 8, signed: false },
  'signed short': { bits: 16, signed: true },
  'unsigned short': { bits: 16, signed: false },
  'short unsigned int': { bits: 16, signed: false },
  int: { bits: 32, signed: true },
  'signed int': { bits: 32, signed: true },
  'unsigned int': { bits: 32, signed: false },
  'signed long': { bits: 64, signed: true },
  'unsigned long': { bits: 64, signed: false },
  'long unsigned int': { bits: 64, signed: false },
  sizetype: { bits: 64, signed: false },
  '__int128 unsigned': { bits: 128, signed: false },
  // GNAT gives Boolean a whole byte.
  boolean: { bits: 8, signed: false },
};

/** The result of the run-time library's `**`, by the end of its package's name. */
const POWER_BITS: Record<string, number | undefined> = { int: 32, lli: 64, llli: 128 };

export const sameLayout = (a?: Layout, b?: Layout): boolean => a?.bits === b?.bits && a?.signed === b?.signed;

export function addLayout(layouts: Layouts, name: string, layout: Layout | undefined): void {
  layouts.set(name, !layouts.has(name) || sameLayout(layouts.get(name), layout) ? layout : undefined);
}

/** Reads `-fdump-tree-original-raw`, which gives the precision and sign that the SSA dump leaves out. */
export function readLayouts(dump: string): Layouts {
  const layouts: Layouts = new Map();
  // Each subprogram numbers its nodes from 1.
  for (const graph of dump.split(/^(?=@1 )/m)) {
    const nodes = new Map(graph.split(/^(?=@\d+ )/m).map((node) => [node.slice(0, node.indexOf(' ')), node]));
    const nameOf = (node = '', depth = 0): string | undefined =>
      /^\S+ +identifier_node +strg: (\S+) +lngt:/.exec(node)?.[1] ??
      (depth < 2 ? nameOf(nodes.get(/\bname: (@\d+)/.exec(node)?.[1] ?? ''), depth + 1) : undefined);
    for (const node of nodes.values()) {
      const [, bits, sign] = /^\S+ +(?:integer|enumeral)_type .*prec: (\d+)\s+sign: (\w+)/s.exec(node) ?? [];
      const name = bits && nameOf(node);
      if (name) addLayout(layouts, name, { bits: Number(bits), signed: sign === 'signed' });
    }
  }
  return layouts;
}

/** The layout of a type as the SSA dump spells it, if it is an integer type that one of `known` describes. */
export function layoutNamed(spelling: string, known: readonly Layouts[]): Layout | undefined {
  const name = spelling.replace(/D\.\d+/g, '').replace(/^(const )?(complex )?/, '');
  const described = known.find((layouts) => layouts.has(name));
  if (described) return described.get(name);
  const [, unsigned, bits] = /^(UN)?SIGNED_(\d+)$/.exec(name) ?? /^<unnamed-(un)?signed:(\d+)>$/.exec(name) ?? [];
  if (bits) return { bits: Number(bits), signed: !unsigned };
  const powerBits = POWER_BITS[/^system__ex[pn]_([a-z]+)__\w+__int$/.exec(name)?.[1] ?? ''];
  return powerBits ? { bits: powerBits, signed: true } : BUILT_IN[name];
}

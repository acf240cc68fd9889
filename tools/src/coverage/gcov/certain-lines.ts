import { basename } from 'node:path';
import { remember } from '../../files/memo.js';

// GCC counts only some arcs of a function, and gcov works out the rest by taking all that enters a block to leave it.
// A task that is still inside breaks that rule. This module reads GCC's own files, and relies on the counted arcs alone.

const TAG = { function: 0x01000000, arcs: 0x01430000, lines: 0x01450000, counters: 0x01a10000 };
/** The flag of an arc that has no counter. */
const DERIVED = 1;
const HEADER_BYTES = 16;
const ENTRY = 0;

interface Arc {
  from: number;
  to: number;
  isCounted: boolean;
}

interface Graph {
  /** It holds no statements, and gcov leaves it out. */
  isArtificial: boolean;
  arcs: Arc[];
  lines: [block: number, file: string, line: number][];
}

class Reader {
  at = 0;
  constructor(readonly bytes: Buffer) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  word(): number {
    return this.bytes.readInt32LE((this.at += 4) - 4);
  }

  take(length: number): Buffer {
    return this.bytes.subarray(this.at, (this.at += length));
  }

  text(): string {
    return this.take(this.word()).toString().replace(/\0+$/, '');
  }

  /** Counters that are all 0 have a negative length and no data. */
  *records(): Generator<[tag: number, content: Reader]> {
    while (this.at + 8 <= this.bytes.length) yield [this.word(), new Reader(this.take(Math.max(0, this.word())))];
  }
}

/** By the function's number. */
function readGraphs(notes: Buffer): Map<number, Graph> {
  const reader = new Reader(notes.subarray(HEADER_BYTES));
  // The compiler's working directory, and a flag.
  reader.text();
  reader.word();
  const graphs = new Map<number, Graph>();
  let graph: Graph | undefined;
  for (const [tag, record] of reader.records()) {
    if (tag === TAG.function) {
      const number = record.word();
      // Two checksums, and its name.
      record.take(8);
      record.text();
      graphs.set(number, (graph = { isArtificial: record.word() !== 0, arcs: [], lines: [] }));
    } else if (tag === TAG.arcs) {
      const from = record.word();
      while (!record.isDone) graph?.arcs.push({ from, to: record.word(), isCounted: (record.word() & DERIVED) === 0 });
    } else if (tag === TAG.lines) {
      const block = record.word();
      for (let file = ''; !record.isDone;) {
        const line = record.word();
        if (line === 0) file = record.text();
        else graph?.lines.push([block, basename(file), line]);
      }
    }
  }
  return graphs;
}

/** For each function, whether each of its counted arcs was taken. */
function readTaken(data: Buffer): Map<number, boolean[]> {
  const functions = new Map<number, boolean[]>();
  let taken: boolean[] = [];
  for (const [tag, record] of new Reader(data.subarray(HEADER_BYTES)).records()) {
    if (tag === TAG.function && !record.isDone) functions.set(record.word(), (taken = []));
    while (tag === TAG.counters && !record.isDone) taken.push(record.take(8).some(Boolean));
  }
  return functions;
}

/** The blocks that a path from the entry can reach without passing through `avoided`. */
function reachable(successors: Map<number, number[]>, avoided?: number): Set<number> {
  const reached = new Set([ENTRY]);
  for (const block of reached) for (const next of successors.get(block) ?? []) if (next !== avoided) reached.add(next);
  return reached;
}

function successorsOf(arcs: readonly Arc[]): Map<number, number[]> {
  const successors = new Map<number, number[]>();
  for (const { from, to } of arcs) remember(successors, from, () => []).push(to);
  return successors;
}

/** The ends of the arcs that were taken, the blocks that every way to those leads through, and all that must follow. */
function certainBlocks({ arcs }: Graph, taken: readonly boolean[]): Set<number> {
  const seen = new Set(arcs.filter(({ isCounted }) => isCounted).filter((_, index) => taken[index]));
  const ends = [...seen].flatMap(({ from, to }) => [from, to]);
  const possible = successorsOf(arcs.filter((arc) => !arc.isCounted || seen.has(arc)));
  const reached = reachable(possible);
  const certain = new Set(ends);
  for (const block of [...reached].filter((each) => !certain.has(each))) {
    const otherwise = reachable(possible, block);
    if (ends.some((end) => reached.has(end) && !otherwise.has(end))) certain.add(block);
  }
  // A block that calls something has one more arc, for the call that does not return.
  const successors = successorsOf(arcs);
  for (const block of certain) {
    const [only, ...others] = successors.get(block) ?? [];
    if (only !== undefined && others.length === 0) certain.add(only);
  }
  return certain;
}

/** The lines that ran whatever any task was doing, by base name. It takes the .gcno and the .gcda of GCC 12 or later. */
export function certainLines(notes: Buffer, data: Buffer): Map<string, Set<number>> {
  const files = new Map<string, Set<number>>();
  const functions = readTaken(data);
  for (const [number, graph] of readGraphs(notes)) {
    const taken = functions.get(number) ?? [];
    if (graph.isArtificial || !taken.includes(true)) continue;
    const blocks = certainBlocks(graph, taken);
    for (const [block, file, line] of graph.lines)
      if (blocks.has(block)) remember(files, file, () => new Set<number>()).add(line);
  }
  return files;
}

import { deflateRawSync, inflateRawSync } from 'node:zlib';

/**
 * What a process can depend on:
 * - `file`: what a file holds
 * - `entry`: whether a path leads to anything, and its kind and size
 * - `link`: the same, but of a link itself
 * - `folder`: the names in a folder
 * - `program`: what the programs of this name on PATH hold
 * - `name`: whether PATH has a program of this name
 * - `compilers`: the names of the compilers on PATH
 * - `library`: where the system's loader finds a shared library of this name
 * - `variable`: the value that the caller gives it
 */
export type ReadKind = 'file' | 'entry' | 'link' | 'folder' | 'program' | 'name' | 'compilers' | 'library' | 'variable';

/** The state in which each thing was found, by its label. */
export type Reads = ReadonlyMap<string, string>;

/** These stand for their folders in a label, so that it holds in another clone and for another user. */
export const IN_WORKSPACE = '<workspace>';
export const IN_HOME = '~';
export const NOT_THERE = 'absent';

export const readLabel = (kind: ReadKind, subject: string): string => `${kind} ${subject}`;

export function splitLabel(label: string): [kind: ReadKind, subject: string] {
  const blank = label.indexOf(' ');
  return [label.slice(0, blank) as ReadKind, label.slice(blank + 1)];
}

/** One line of text, the same for the same reads. */
export function packReads(reads: Reads): string {
  const sorted = [...reads].sort(([a], [b]) => (a < b ? -1 : 1));
  return deflateRawSync(JSON.stringify(sorted), { level: 1 }).toString('base64');
}

export const NO_READS = packReads(new Map());

export function unpackReads(packed: string): Reads {
  return new Map(JSON.parse(inflateRawSync(Buffer.from(packed, 'base64')).toString()) as [string, string][]);
}

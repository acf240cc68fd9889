import { join } from 'node:path';
import { digestOf } from '../files/digest.js';
import { readIfPresent } from '../files/read.js';
import { writeAtomically } from '../files/write.js';
import type { KeptWork } from '../observe/kept-work.js';
import type { KeyParts } from '../plan/keys.js';
import type { TestResult } from '../report/result.js';
import { stateFolderOf } from '../suite/state-folder.js';

/** `isLate` as for its ticket. */
type RecordedResult = TestResult & { isLate?: boolean };

/** All that is kept of a test's last run. It is the output of its Nx task. */
export interface TestRecord {
  result: RecordedResult;
  parts: KeyParts;
  attachments: Record<string, unknown>;
  /** What it read beyond its key, packed. */
  reads: string;
}

/** A file name for a project that is safe in a path and in Nx's globs. */
export function fileNameOf(project: string): string {
  // Beside the working directories lie `.temp` and `<test>.libraries`.
  const safe = project.replaceAll(/[^\w.-]|^\.|\.(?=libraries$)/g, '_').slice(0, 150);
  return safe === project ? safe : `${safe}-${digestOf(project).slice(0, 8)}`;
}

/** Relative to the state folder. */
export function recordPath(project: string): string {
  return `results/${fileNameOf(project)}.jsonl`;
}

/** The result has a line of its own, so that a summary of thousands of tests parses nothing else. */
export function writeRecord(root: string, project: string, { result, ...rest }: TestRecord): void {
  const path = join(stateFolderOf(root), recordPath(project));
  const text = `${JSON.stringify(result)}\n${JSON.stringify(rest)}\n`;
  // Most runs change few tests, and reading costs less than writing.
  if (readIfPresent(path)?.toString() !== text) writeAtomically(path, text);
}

function readLine(bytes: Buffer | undefined, start: number): unknown {
  try {
    return bytes && JSON.parse(bytes.toString('utf8', start, bytes.indexOf('\n', start)));
  } catch {
    return undefined;
  }
}

export function readLastResult(root: string, project: string): RecordedResult | undefined {
  return readLine(readIfPresent(join(stateFolderOf(root), recordPath(project))), 0) as TestResult | undefined;
}

export function readLastRecord(root: string, project: string): TestRecord | undefined {
  const bytes = readIfPresent(join(stateFolderOf(root), recordPath(project)));
  const result = readLine(bytes, 0) as TestResult | undefined;
  const rest = readLine(bytes, (bytes?.indexOf('\n') ?? 0) + 1) as Omit<TestRecord, 'result'> | undefined;
  return result && rest && { result, ...rest };
}

export function isReusable({ failsRun, repeatable }: TestResult): boolean {
  return repeatable && !failsRun;
}

/** A record as a later run reports it. */
export function asCached(result: TestResult): TestResult {
  return { ...result, cached: true, ran: undefined };
}

type StoredRecord = Omit<TestRecord, 'reads'>;

/** A test's record, if the store has one whose reads still hold, and the key under which it lies or is to be kept. */
export async function findRecord(
  kept: KeptWork,
  key: string,
  searchPath: string,
): Promise<{ place: string; record?: TestRecord }> {
  const { place, hit } = await kept.find<StoredRecord>('results', key, searchPath);
  return hit ? { place, record: { ...hit.value, reads: kept.readsAt(hit.readsKey).packed } } : { place };
}

export const isSameResult = (a: TestResult, b: TestResult): boolean => a.key === b.key && a.readsKey === b.readsKey;

/** The record of a result of this run. */
export function storedRecordOf(kept: KeptWork, result: TestResult): StoredRecord | undefined {
  const stored = kept.firstAt('results', result.key) as StoredRecord | undefined;
  return stored && isSameResult(stored.result, result) ? stored : undefined;
}

export function keepRecord(kept: KeptWork, place: string, { reads, result, ...rest }: TestRecord): void {
  const stored: StoredRecord = { result: asCached(result), ...rest };
  if (isReusable(result)) kept.keep('results', place, stored, kept.keepReads(reads));
}

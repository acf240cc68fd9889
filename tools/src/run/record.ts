import { join } from 'node:path';
import type { Store } from '../cache/store.js';
import { digestOf } from '../files/digest.js';
import { readIfPresent } from '../files/read.js';
import { writeAtomically } from '../files/write.js';
import type { KeyParts } from '../plan/planner.js';
import type { TestResult } from '../report/result.js';
import { stateFolderOf } from '../suite/state-folder.js';

/** `isLate` as for its ticket. */
type RecordedResult = TestResult & { isLate?: boolean };

/** All that is kept of a test's last run. It is the output of its Nx task. */
export interface TestRecord {
  result: RecordedResult;
  parts: KeyParts;
  attachments: Record<string, unknown>;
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

export function storedRecord(store: Store, key: string): TestRecord | undefined {
  const record = store.get('results', key) as TestRecord | undefined;
  return record && { ...record, result: asCached(record.result) };
}

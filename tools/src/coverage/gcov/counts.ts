import { readFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { TestError } from '../../errors.js';
import { writeFile } from '../../files/write.js';
import { startConversation, succeeded } from '../../process/run-process.js';
import type { TestRun } from '../../steps/test-run.js';
import { BACK_END_TOOLS } from '../method.js';
import { certainLines } from './certain-lines.js';

interface GcovReport {
  data_file: string;
  current_working_directory?: string;
  files: { file: string; lines: { line_number: number; count: number }[] }[];
}

/** Keeps each answer of gcov small. */
const FILES_AT_ONCE = 16;
const HEADER_WORDS = 4;
/** A trace's second word. Earlier releases lay the file out in another way. */
const GCC_12 = Buffer.from('B20*').readInt32BE();

// A function's record in a notes file: its tag, five words, its name, and whether the compiler made it up.
// eslint-disable-next-line no-control-regex -- the file is binary
const ARTIFICIAL_FUNCTION = /(\0\0\0\x01[^]{20}([\w.]+)\0+)\x01(?=\0\0\0)/g;
/** Finalizers, postconditions, and the operations of a type, such as its initialisation. `TB` and `TKB` end a task body. */
const HOLDS_NO_STATEMENTS = /(___(?!wrapped_statements)[a-z_]+|[A-Z]{2}(?<!TB|KB))[\d_.]*$/;

const notesOf = (dataFile: string): string => dataFile.replace(/da$/, 'no');

/**
 * gcov leaves out what the compiler calls artificial. In Ada that includes the bodies of tasks, protected operations,
 * accept statements and instances of generic subprograms and, from GNAT 13, of subprograms with a postcondition.
 */
function revealBodies(notesFile: string): void {
  const notes = readFileSync(notesFile, 'latin1').replace(ARTIFICIAL_FUNCTION, (record, start: string, name: string) =>
    HOLDS_NO_STATEMENTS.test(name) ? record : `${start}\0`,
  );
  writeFile(notesFile, Buffer.from(notes, 'latin1'));
}

/** gcov takes the counters that a file lacks for 0, and from them works out that other branches ran. */
function refuseCutShort(dataFile: string): void {
  const { buffer, length } = new Uint8Array(readFileSync(dataFile));
  const words = new Int32Array(buffer, 0, length >> 2);
  if ((words[1] ?? GCC_12) < GCC_12) return;
  // A record is a tag, a length in bytes, and the data. Counters that are all 0 have a negative length and no data.
  let at = HEADER_WORDS;
  while (words[at]) at += 2 + Math.max(0, words[at + 1] ?? 0) / 4;
  if (words[at] !== 0) {
    throw new TestError(
      `The coverage trace ${basename(dataFile)} is cut short. Make the test wait for every program that it starts.`,
    );
  }
}

/** A report for each file. They are read apart from gcov's notices, which would land on the reports' lines. */
async function reportsOn(run: TestRun, dataFiles: readonly string[]): Promise<GcovReport[]> {
  const { tools, timeoutSeconds } = run.setting;
  const { path: program } = await tools.require(BACK_END_TOOLS.gcov);
  const args = ['--json-format', '--stdout', ...dataFiles];
  const gcov = startConversation({ program, args, cwd: run.workDir, env: tools.env, timeoutSeconds });
  const [reports, ending] = await Promise.all([text(gcov.stdout), gcov.ending]);
  const notices = ending.output.toString().trim();
  const [release] = /version '.+', prefer.*/.exec(notices) ?? [];
  if (release) throw new TestError(`gcov is not of the compiler's release (${release}). Put its own first on PATH.`);
  // After a mismatch gcov skips the rest of the file, and still exits with 0.
  if (!succeeded(ending) || notices.includes(':profile mismatch for '))
    throw new TestError(`gcov failed: ${ending.stopped ?? notices.split('\n').slice(-10).join('\n')}`);
  return reports.split('\n').flatMap((row) => (row ? [JSON.parse(row) as GcovReport] : []));
}

/** Tells whether a line of a trace certainly ran. */
function certaintyOf(dataFile: string): (file: string, line: number) => boolean {
  const data = readFileSync(dataFile);
  if (data.readInt32LE(4) < GCC_12)
    throw new TestError(
      'A task was at work when the program ended, and before GCC 12 that spoils the counts. End it first.',
    );
  const lines = certainLines(readFileSync(notesOf(dataFile)), data);
  return (file, line) => lines.get(basename(file))?.has(line) ?? false;
}

/**
 * Gives `add` each count of these .gcda files. A line of a generic comes once for each instance.
 * `isUnsettled` says that a task was at work while they were written.
 */
export async function readCounts(
  run: TestRun,
  dataFiles: readonly string[],
  add: (source: string, line: number, count: number) => void,
  isUnsettled = false,
): Promise<void> {
  for (const file of dataFiles) {
    refuseCutShort(file);
    revealBodies(notesOf(file));
  }
  for (let start = 0; start < dataFiles.length; start += FILES_AT_ONCE) {
    const reports = await reportsOn(run, dataFiles.slice(start, start + FILES_AT_ONCE));
    for (const { files, data_file: dataFile, current_working_directory: folder = run.workDir } of reports) {
      const isCertain = isUnsettled ? certaintyOf(dataFile) : undefined;
      for (const { file, lines } of files) {
        const source = resolve(folder, file);
        // Most counts are differences of others, so a task that ran on while they were written can make one negative.
        for (const { line_number: line, count } of lines)
          add(source, line, isCertain?.(file, line) === false ? 0 : Math.max(0, count));
      }
    }
  }
}

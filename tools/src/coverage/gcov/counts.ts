import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { TestError } from '../../errors.js';
import { writeFile } from '../../files/write.js';
import type { TestRun } from '../../steps/test-run.js';
import { consult } from '../back-end.js';
import { BACK_END_TOOLS } from '../method.js';

interface GcovReport {
  current_working_directory?: string;
  files: { file: string; lines: { line_number: number; count: number }[] }[];
}

/** Keeps each answer of gcov well under the limit on a process's output. */
const FILES_AT_ONCE = 16;

// A function's record in a notes file: its tag, five words, its name, and whether the compiler made it up.
// eslint-disable-next-line no-control-regex -- the file is binary
const ARTIFICIAL_FUNCTION = /(\0\0\0\x01[^]{20}([\w.]+)\0+)\x01(?=\0\0\0)/g;
/** Finalizers, postconditions, and the operations of a type, such as its initialisation. `TB` and `TKB` end a task body. */
const HOLDS_NO_STATEMENTS = /(___(?!wrapped_statements)[a-z_]+|[A-Z]{2}(?<!TB|KB))[\d_.]*$/;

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

/** Gives `add` each count of these .gcda files. A line of a generic comes once for each instance. */
export async function readCounts(
  run: TestRun,
  dataFiles: readonly string[],
  add: (source: string, line: number, count: number) => void,
): Promise<void> {
  const { tools, timeoutSeconds } = run.setting;
  const { path: program } = await tools.require(BACK_END_TOOLS.gcov);
  for (const file of dataFiles) revealBodies(file.replace(/da$/, 'no'));
  for (let start = 0; start < dataFiles.length; start += FILES_AT_ONCE) {
    const args = ['--json-format', '--stdout', ...dataFiles.slice(start, start + FILES_AT_ONCE)];
    const output = await consult({ program, args, cwd: run.workDir, env: tools.env, timeoutSeconds });
    const [mismatch] = /version '.*', prefer.*/.exec(output) ?? [];
    if (mismatch)
      throw new TestError(`gcov is not of the compiler's release (${mismatch}). Put its own first on PATH.`);
    for (const row of output.split('\n').filter((line) => line.startsWith('{'))) {
      const { files, current_working_directory: folder = run.workDir } = JSON.parse(row) as GcovReport;
      for (const { file, lines } of files) {
        const source = resolve(folder, file);
        for (const { line_number: line, count } of lines) add(source, line, count);
      }
    }
  }
}

import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { isRuntimeSource, readAli } from '../ada/ali.js';
import { TestError } from '../errors.js';
import type { Ending } from '../process/run-process.js';
import type { TestRun } from './test-run.js';

/** A tool that misses a file which the library has was given too little: that is no fault of the code. */
export function refuseMissedSource(run: TestRun, { output }: Ending): void {
  const missed = [...output.toString().matchAll(/file "([^"]+)" not found/g)].find(([, name = '']) =>
    run.tree.leavesOut(name),
  );
  if (missed) {
    throw new TestError(
      `The build needs ${missed[1] ?? ''}, which no with clause that nx-ada can read leads to. Name its unit in a with clause of the test.`,
    );
  }
}

/** The compiler's own record is the last word on what a build read. All of it must be in the key. */
export function refuseUnhashedSources(run: TestRun, alis: readonly string[]): void {
  const { client } = run.setting;
  const hashed = new Set(
    [...client.files.keys(), ...run.tree.files.keys(), ...run.tree.placeholders.keys()].map((path) => basename(path)),
  );
  for (const ali of alis.filter((file) => !basename(file).startsWith('b__'))) {
    const gap = readAli(readFileSync(ali, 'utf8')).dependencies.find((path) => {
      const source = basename(path);
      return !hashed.has(source) && !isRuntimeSource(source) && !run.generated.has(source) && !/\.tmp$/i.test(source);
    });
    if (gap) {
      throw new TestError(
        `The compiler read ${gap}, which belongs to no project of the test, so a change to it would go unnoticed. ` +
          'Put its folder in Source_Dirs.',
      );
    }
  }
}

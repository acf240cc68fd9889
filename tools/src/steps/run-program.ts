import { resolve } from 'node:path';
import { remove } from '../files/write.js';
import type { TestRun } from './test-run.js';

/** Where the program will be after the build. One left from a build by hand must not run in its place. */
export function clearProgram(run: TestRun, binary: string): string {
  const path = resolve(run.workDir, binary);
  if (run.setting.client.files.get(binary)?.bytes.toString('latin1', 0, 4) === '\x7fELF') remove(path);
  return path;
}

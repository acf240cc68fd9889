import { join } from 'node:path';
import type { InputFile } from '../files/input-file.js';
import type { TestRun } from '../steps/test-run.js';

/** The test's own files and those of its projects, each with its path in the user's tree. */
export function filesOfTest({ setting: { client, tree } }: TestRun): [path: string, file: InputFile][] {
  return [
    ...[...client.files].map(([path, file]): [string, InputFile] => [join(client.home, path), file]),
    ...[...(tree?.files ?? [])].map(([path, { file }]): [string, InputFile] => [path, file]),
  ];
}

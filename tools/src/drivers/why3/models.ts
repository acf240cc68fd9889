import { join } from 'node:path';
import { TestError } from '../../errors.js';
import { fewOf } from '../../report/console.js';
import { SESSIONS_FOLDER } from '../../sessions/recorded.js';
import type { TestRun } from '../../steps/test-run.js';

export interface ModelFile {
  file: string;
  /** Relative to the test's sessions. No two models have the same. */
  sessionFolder: string;
}

/** What a `use` can load. Why3 takes its lemmas as true, so they must be proved on their own. */
const isWhyml = (path: string): boolean => /\.(mlw|why)$/.test(path) && !path.startsWith(`${SESSIONS_FOLDER}/`);
const stemOf = (path: string): string => path.replace(/\.[^./]+$/, '');

/** The files to prove: those that `files` names, or else all. */
export function modelsOf({ setting: { client, test }, findings }: TestRun, named?: readonly string[]): ModelFile[] {
  const all = [...client.files.keys()].filter(isWhyml);
  const files = named?.map((file) => join(file)) ?? all;
  const absent = files.find((file) => !client.files.has(file));
  if (absent !== undefined) throw new TestError(`${test.yaml.label}: files: the test has no file ${absent}.`);
  const leftOut = all.filter((file) => !files.includes(file));
  if (leftOut.length > 0)
    findings.notes.push(`Not proved, and assumed where they are used, as "files" leaves them out: ${fewOf(leftOut)}.`);
  return files.map((file) => {
    const sharesStem = files.some((other) => other !== file && stemOf(other) === stemOf(file));
    return { file, sessionFolder: sharesStem && !file.endsWith('.mlw') ? file : stemOf(file) };
  });
}

import { join } from 'node:path';
import { digestOf } from '../files/digest.js';
import { jsonText, writeFile } from '../files/write.js';
import { statusLines } from './console.js';
import type { TestResult } from './result.js';
import type { Stamp } from './stamp.js';

/** A test's name joins all its folders, and may be longer than a file's can be. */
const fileNameOf = (name: string): string =>
  `${Buffer.byteLength(name) > 250 ? `${name.slice(0, 60)}-${digestOf(name)}` : name}.yaml`;

/** Upstream's folder of results: an index, a YAML file for each result, and the counts. JSON is valid YAML. */
export function writeResultFiles(folder: string, results: readonly TestResult[], command: string, stamp: Stamp): void {
  const entries = results.map(({ name, status, message, seconds, log, diff }) => {
    const entry = { test_name: name, status, msg: message || null, time: seconds, filename: fileNameOf(name) };
    writeFile(join(folder, entry.filename), jsonText({ ...entry, log, diff: diff ?? null }));
    return entry;
  });
  writeFile(join(folder, '_index.json'), jsonText({ entries, ...stamp }));
  writeFile(join(folder, 'status'), `${statusLines(results).join('\n')}\n`);
  writeFile(join(folder, 'comment'), `${command}\n`);
}

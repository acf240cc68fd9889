import { join } from 'node:path';
import { writeFile } from '../files/write.js';
import { statusLines } from './console.js';
import type { TestResult } from './result.js';

/** Upstream's folder of results: an index, a YAML file for each result, and the counts. JSON is valid YAML. */
export function writeResultFiles(folder: string, results: readonly TestResult[], command: string): void {
  const entries = results.map(({ name, status, message, seconds, log, diff }) => {
    const entry = { test_name: name, status, msg: message || null, time: seconds, filename: `${name}.yaml` };
    writeFile(join(folder, entry.filename), `${JSON.stringify({ ...entry, log, diff: diff ?? null }, null, 2)}\n`);
    return entry;
  });
  writeFile(join(folder, '_index.json'), `${JSON.stringify({ entries }, null, 2)}\n`);
  writeFile(join(folder, 'status'), `${statusLines(results).join('\n')}\n`);
  writeFile(join(folder, 'comment'), `${command}\n`);
}

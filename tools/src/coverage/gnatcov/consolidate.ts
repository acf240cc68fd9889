import { join } from 'node:path';
import { remove, writeFile } from '../../files/write.js';
import type { Command } from '../../process/run-process.js';
import { consult } from '../back-end.js';
import type { Measured, Method } from '../model.js';
import { readXmlReport } from './xml-report.js';

export interface Consolidation extends Omit<Command, 'args'> {
  level: Method['level'];
  sids: readonly string[];
  traces: readonly string[];
  /** Where to look for sources that are not where they were instrumented. */
  sourceFolder?: string;
}

export interface Consolidated {
  sources: Map<string, Measured>;
  /** gnatcov's warning about a trace of other sources than those given, which it ignores. */
  stale: string | undefined;
}

/** gnatcov's own merge of some traces. It needs no project, and works in `cwd`. */
export async function consolidate({
  level,
  sids,
  traces,
  sourceFolder,
  ...command
}: Consolidation): Promise<Consolidated> {
  const report = join(command.cwd, 'xml');
  remove(report);
  writeFile(join(command.cwd, 'sids.txt'), `${sids.join('\n')}\n`);
  writeFile(join(command.cwd, 'traces.txt'), `${traces.join('\n')}\n`);
  const output = await consult({
    ...command,
    args: [
      ...['coverage', `--level=${level}`, '--annotate=xml', `--output-dir=${report}`, '--sid=@sids.txt'],
      ...(sourceFolder === undefined ? [] : [`--source-search=${sourceFolder}`]),
      '@traces.txt',
    ],
  });
  return { sources: readXmlReport(report), stale: /^.*\binconsistent\b.*/m.exec(output)?.[0] };
}

import { join } from 'node:path';
import { readIfPresent } from '../../files/read.js';
import { remove } from '../../files/write.js';
import type { TestRun } from '../../steps/test-run.js';
import { failureMessageOf, executableOf } from './build.js';
import type { Member } from './group.js';

/** A line that the package Expect wrote. */
export interface Event {
  kind: string;
  subject: string;
  details: string;
}

/** One start of one main. */
export interface MainExecution {
  failure?: string;
  seconds: number;
  events: Event[];
  output: string;
}

function readEvents(file: string): Event[] {
  const lines = readIfPresent(file)?.toString().split('\n').slice(0, -1) ?? [];
  return lines.map((line) => {
    const [kind = '', subject = '', details = ''] = line.split('\t');
    return { kind, subject, details };
  });
}

export async function executeMain(run: TestRun, member: Member): Promise<MainExecution> {
  const report = join(run.workDir, '.expect-report');
  remove(report);
  const started = performance.now();
  let output = '';
  let cause: string | undefined;
  const stopped = await failureMessageOf(async () => {
    const ending = await run.exec(executableOf(run, member), [], {
      env: { EXPECT_REPORT: report },
      timeoutSeconds: run.setting.timeoutSeconds * member.options.perfFactor,
      anyStatus: true,
    });
    output = run.mask(ending.output.toString());
    cause = /^raised .*/m.exec(output)?.[0] ?? `ended with ${ending.signal ?? `status ${ending.exitCode ?? ''}`}`;
    run.requireSuccess(ending);
  });
  const seconds = (performance.now() - started) / 1000;
  const events = readEvents(report);
  const unmet = events.find(({ kind }) => kind === 'failure');
  const failure = unmet
    ? run.mask([unmet.subject, unmet.details].filter(Boolean).join(': '))
    : stopped && (cause ?? stopped);
  return { failure, seconds, events, output };
}

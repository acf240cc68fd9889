import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attribute, objectFolder } from '../../ada/project.js';
import { TestFailure } from '../../errors.js';
import { readIfPresent } from '../../files/read.js';
import { remove, writeAtomically } from '../../files/write.js';
import { CHECKS_ON } from '../../harness/assertions.js';
import { buildProject, rootProject, type BuildOptions } from '../../steps/build-project.js';
import { DEFAULT_PROJECT } from '../../steps/client-project.js';
import type { TestRun } from '../../steps/test-run.js';
import type { Member } from './group.js';
import { lendExpectObjects } from './package.js';

/** A line that the package Expect wrote. */
export interface Event {
  kind: string;
  subject: string;
  details: string;
}

/** One start of one main. */
export interface Execution {
  failure?: string;
  seconds: number;
  events: Event[];
  output: string;
}

// With a shared run-time library, its own allocations would pass Expect by.
const STATIC_RUNTIME = ['-bargs', '-static', '-gargs'];

/** What GNAT prints, once Expect has asked it to. The program's status does not show it. */
const DEAD_TASK = /^task (\S+?)(?:_[\dA-F]{8,})? terminated by unhandled exception\s+(.*)/m;

function programOf(run: TestRun, { file, name }: Member): string {
  const project = rootProject(run);
  const [folder = objectFolder(project)] = attribute(project, 'exec_dir');
  const [program = name] = attribute(project, `builder.executable(${file.toLowerCase()})`);
  return run.setting.stage.locate(resolve(project.folder, folder, program));
}

/** The message of a TestFailure, which ends one main and not its group. */
async function failureOf(step: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await step();
    return undefined;
  } catch (error) {
    if (error instanceof TestFailure) return error.message;
    throw error;
  }
}

/** Builds the mains, and returns why each of those that do not build fails. `afresh` trusts no object. */
export async function build(run: TestRun, members: readonly Member[], afresh: boolean): Promise<Map<Member, string>> {
  const isGenerated = !run.setting.client.files.get(DEFAULT_PROJECT)?.origin;
  const switches = [...STATIC_RUNTIME, ...(isGenerated ? CHECKS_ON : [])];
  const attempt = (args: string[], sharing: BuildOptions['sharing']): Promise<string | undefined> =>
    failureOf(() => buildProject(run, rootProject(run), { args: [...switches, ...args], sharing }));
  for (const member of members) remove(programOf(run, member));
  const named = isGenerated && !afresh ? [] : members.map(({ file }) => file);
  const failures = new Map<Member, string>();
  const { coverage, cleanup } = run.setting.options;
  const isUsual = isGenerated && !afresh && !coverage && cleanup !== 'none';
  const keep = isUsual ? lendExpectObjects(run, run.setting.stage.locate(objectFolder(rootProject(run)))) : undefined;
  if (!(await attempt(['-k', ...(afresh ? ['-f'] : []), ...named], afresh ? 'none' : 'all'))) {
    keep?.();
    return failures;
  }
  for (const member of members) {
    const logged = run.log.length;
    const failure = await attempt([member.file], 'none');
    const [firstError] = /^\S+:\d+:\d+: (?!warning|info).*/m.exec(run.log.slice(logged)) ?? [];
    if (failure) failures.set(member, `does not build: ${firstError ?? failure}`);
  }
  return failures;
}

function readEvents(file: string): Event[] {
  const lines = readIfPresent(file)?.toString().split('\n').slice(0, -1) ?? [];
  return lines.map((line) => {
    const [kind = '', subject = '', details = ''] = line.split('\t');
    return { kind, subject, details };
  });
}

/** A file keeps its place in physical memory, and an unlucky place would slow every round alike. */
export function moveProgram(run: TestRun, member: Member): void {
  const program = programOf(run, member);
  writeAtomically(program, readFileSync(program), { mode: 0o755 });
}

export async function execute(run: TestRun, member: Member): Promise<Execution> {
  const report = join(run.workDir, '.expect-report');
  remove(report);
  const started = performance.now();
  let output = '';
  let cause: string | undefined;
  const stopped = await failureOf(async () => {
    const ending = await run.exec(programOf(run, member), [], {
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
  const [, task, raised = ''] = DEAD_TASK.exec(output) ?? [];
  const ended = task === undefined ? stopped && (cause ?? stopped) : `the task ${task} ${raised}`;
  return {
    failure: unmet ? run.mask(`${unmet.subject}: ${unmet.details}`) : ended,
    seconds,
    events,
    output,
  };
}

/** The main as the compiler expands it. */
export async function expandedCode(run: TestRun, { file }: Member): Promise<string> {
  const args = ['-c', '-u', '-f', file, '-cargs:Ada', '-gnatG', '-gargs'];
  return run.mask((await buildProject(run, rootProject(run), { args, sharing: 'none' })).output.toString());
}

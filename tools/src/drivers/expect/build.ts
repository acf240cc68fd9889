import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { objectFolder } from '../../ada/project.js';
import { TestError, TestFailure } from '../../errors.js';
import { remove } from '../../files/write.js';
import { CHECKS_ON } from '../../harness/assertions.js';
import { lendShippedObjects, runtimeArgs } from '../../harness/shipped.js';
import { programPath } from '../../programs/locate.js';
import { buildProject, rootProject } from '../../steps/build-project.js';
import { DEFAULT_PROJECT } from '../../steps/client-project.js';
import type { BuildOptions, TestRun } from '../../steps/test-run.js';
import type { Member } from './group.js';

export function executableOf(run: TestRun, { file }: Member): string {
  return run.setting.stage.locate(programPath({ file, project: rootProject(run) }));
}

/** The message of a TestFailure, which ends one main and not its group. */
export async function failureMessageOf(step: () => Promise<unknown>): Promise<string | undefined> {
  try {
    await step();
    return undefined;
  } catch (error) {
    if (error instanceof TestFailure) return error.message;
    throw error;
  }
}

/** Only the generated project can put Expect into a program that does not import it. */
function requireWatchedTasks(run: TestRun, member: Member): void {
  const program = readFileSync(executableOf(run, member));
  if (!/__stages__create_(restricted_)?task/.test(program.toString('latin1')) || program.includes('nx_task_died'))
    return;
  throw new TestError(`${member.file} has tasks, whose exceptions only Expect can see. Add "with Expect;" to it.`);
}

/** Builds the mains, and returns why each of those that do not build fails. `afresh` trusts no object. */
export async function buildMains(
  run: TestRun,
  members: readonly Member[],
  afresh: boolean,
): Promise<Map<Member, string>> {
  const isGenerated = !run.setting.client.files.get(DEFAULT_PROJECT)?.origin;
  const switches = [...runtimeArgs(run), ...(isGenerated ? CHECKS_ON : [])];
  const attempt = (args: string[], sharing: BuildOptions['sharing'] = 'none'): Promise<string | undefined> =>
    failureMessageOf(() => buildProject(run, rootProject(run), { args: [...switches, ...args], sharing }));
  const files = (some: readonly Member[]): string[] => some.map(({ file }) => file);
  for (const member of members) remove(executableOf(run, member));
  const isUsual = isGenerated && !afresh;
  const keep = isUsual ? await lendShippedObjects(run) : undefined;
  const named = isUsual ? [] : files(members);
  const failures = new Map<Member, string>();
  if (await attempt(['-k', ...(afresh ? ['-f'] : []), ...named], afresh ? 'none' : 'all')) {
    // After one error gprbuild links nothing. The mains that compiled are likely to link together.
    const objects = run.setting.stage.locate(objectFolder(rootProject(run)));
    const compiled = members.filter(({ name }) => existsSync(join(objects, `${name}.o`)));
    const areLinked = compiled.length > 1 && !(await attempt(files(compiled)));
    for (const member of members.filter((each) => !(areLinked && compiled.includes(each)))) {
      const logged = run.log.length;
      const failure = await attempt([member.file]);
      const [firstError] = /^\S+:\d+:\d+: (?!warning|info).*/m.exec(run.log.slice(logged)) ?? [];
      if (failure) failures.set(member, `does not build: ${firstError ?? failure}`);
    }
  } else keep?.();
  if (!isGenerated) for (const member of members) if (!failures.has(member)) requireWatchedTasks(run, member);
  return failures;
}

/** The main as the compiler expands it. */
export async function expandedCode(run: TestRun, { file }: Member): Promise<string> {
  const args = ['-c', '-u', '-f', file, '-cargs:Ada', '-gnatG', '-gargs'];
  return run.mask((await buildProject(run, rootProject(run), { args, sharing: 'none' })).output.toString());
}

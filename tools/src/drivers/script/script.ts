import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { constants } from 'node:os';
import { basename, delimiter, dirname, join, relative, resolve } from 'node:path';
import type { z } from 'zod';
import { TestError, TestFailure } from '../../errors.js';
import { isWithin } from '../../files/paths.js';
import { remove } from '../../files/write.js';
import type { Ending } from '../../process/run-process.js';
import { buildMainsOf, programNeeds } from '../../programs/build-program.js';
import { addCase, caseVariants, forCase } from '../../programs/cases.js';
import { addData } from '../../programs/data.js';
import { outputFields, settingFields, stdinField } from '../../programs/fields.js';
import { findMain, listedMains, programPath } from '../../programs/locate.js';
import { outputRule } from '../../programs/output.js';
import { runWatched } from '../../programs/run-watched.js';
import { rootProject } from '../../steps/build-project.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { commonFields, list, text } from '../../suite/fields.js';
import { locateKey } from '../../suite/test-yaml.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';

const schema = mapping({
  ...commonFields,
  ...settingFields,
  ...outputFields,
  command: list(text)
    .refine(([program]) => Boolean(program), { error: 'expected a program and its arguments, such as [sh, check.sh]' })
    .describe('The program to run and its arguments. No shell reads them.'),
  stdin: stdinField,
  programs: list(
    mapping({
      project: text.describe('A project, relative to the test.'),
      main: text.optional().describe('The one main to build. By default, all that the project lists.'),
    }),
  )
    .default([])
    .describe('The programs that are built first. The script finds them on its PATH.'),
});

type Settings = z.output<typeof schema>;

/** A shell's status for a command that it did not find. */
const NOT_FOUND = 127;
/** A shell's status for a command that ended with one of these. */
const CRASHES = new Map(
  (['SIGILL', 'SIGABRT', 'SIGBUS', 'SIGFPE', 'SIGKILL', 'SIGSEGV'] as const).map((name) => [
    128 + constants.signals[name],
    name,
  ]),
);
const NO_MODULE = /^ModuleNotFoundError: (.*)\s*$(?![^])/m;

function link(program: string, path: string): void {
  if (path === program) return;
  remove(path);
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(program, path);
}

/** Builds the programs, and links each into `binFolder` and to where it would lie if the script ran beside its project. */
async function providePrograms(run: TestRun, { programs, assertions }: Settings, binFolder: string): Promise<void> {
  for (const [index, { main }] of programs.entries()) {
    const root = rootProject(run, index);
    const listed = listedMains(root);
    const mains = main === undefined && listed.length > 0 ? listed : [findMain(run, root, main, ['programs', index])];
    const paths = await buildMainsOf(run, root, mains, { assertions, isCheckedOtherwise: true });
    for (const [position, each] of mains.entries()) {
      const program = paths[position] ?? '';
      const onPath = join(binFolder, basename(program));
      if (existsSync(onPath)) {
        const place = locateKey(run.setting.test.yaml, ['programs', index]);
        throw new TestError(
          `${place}: programs: two are named ${basename(program)}. Choose with "main" which to build.`,
        );
      }
      link(program, onPath);
      const usual = resolve(run.workDir, relative(root.folder, programPath(each)));
      if (isWithin(run.workDir, usual) && !run.setting.client.folders.has(relative(run.workDir, usual)))
        link(program, usual);
    }
  }
}

/** Neither what a script lacks nor a crash is a failure that a test may expect by chance. */
function refuseAccident({ exitCode, output }: Ending, { status }: Settings): void {
  const said = output.toString().trimEnd();
  if (exitCode === NOT_FOUND && status !== NOT_FOUND)
    throw new TestError(`The script did not find a command: ${said.slice(said.lastIndexOf('\n') + 1)}`);
  const crash = typeof status === 'string' && CRASHES.get(exitCode ?? 0);
  if (crash) throw new TestFailure(`a command crashed, with ${crash}`);
  const [, module] = (exitCode === 1 && NO_MODULE.exec(said)) || [];
  if (module !== undefined) throw new TestError(`The script needs a Python module that is not installed: ${module}`);
}

export const script: Driver<Settings> = {
  name: 'script',
  description: 'Runs a command, such as a shell or Python script, with the programs that the workspace builds.',
  target: 'test',
  schema,
  defaultTimeout: 300,

  variants: ({ cases }, _, test) => caseVariants(cases, test),

  needs({ data = [], expected, programs, assertions }, { client, test }) {
    addData(client, data, test.yaml);
    addCase(client, test, expected);
    return programs.length === 0 ? { tools: [] } : { tools: [gnat], ada: programNeeds(programs, assertions) };
  },

  async run(settings, run) {
    const { test, stage, tools, client, tree } = run.setting;
    const [name = '', ...args] = settings.command.map((word) => forCase(word, test));
    const idle = tree ? undefined : ['scenario', 'matrix', 'assertions'].find((key) => key in test.yaml.fields);
    const refuse = (key: string, problem: string): TestError =>
      new TestError(`${locateKey(test.yaml, [key])}: ${key}: ${problem}`);
    if (idle) throw refuse(idle, 'it applies to "programs", and the test has none. Remove it.');
    if (tree) refuseUnreadScenario(run, settings);
    const own = client.files.get(join(name));
    if (own && name.includes('/') && !own.executable)
      throw refuse('command', `${name} is not executable. Run "chmod +x" on it, or name its interpreter first.`);
    const rule = outputRule(run, settings);
    const binFolder = join(stage.roots[1], 'nx_programs');
    await providePrograms(run, settings, binFolder);
    const output = await runWatched(run, {
      program: name,
      args,
      stdin: settings.stdin && forCase(settings.stdin, test),
      status: settings.status,
      env: { PATH: [binFolder, tools.env.PATH ?? []].flat().join(delimiter) },
      review: (ending) => refuseAccident(ending, settings),
    });
    await rule.check(output);
  },
};

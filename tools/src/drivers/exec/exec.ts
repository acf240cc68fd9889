import { relative } from 'node:path';
import type { z } from 'zod';
import { attribute } from '../../ada/project.js';
import { differences, OutputMismatch } from '../../baseline/compare.js';
import { TestError } from '../../errors.js';
import { buildProject, rootProject } from '../../steps/build-project.js';
import { checkBaseline, requireBaseline } from '../../steps/check-baseline.js';
import { clientProject, DEFAULT_PROJECT } from '../../steps/client-project.js';
import { clearProgram } from '../../steps/run-program.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { commonFields, innerPath, list, scenarioFields, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';
import { addData } from './data.js';
import { locateMain } from './main-program.js';

const programFields = {
  project: text.optional().describe('The project to build, if not test.gpr. It may lie outside the test.'),
  main: text.optional().describe("The main to run, as the project's Main lists it. It takes the place of binary."),
  args: list(text).optional().describe("The program's arguments."),
  stdin: innerPath.optional().describe("A file of the test, given as the program's standard input."),
};

const schema = mapping({
  ...commonFields,
  ...scenarioFields,
  ...programFields,
  sources: text.optional().describe("A folder whose files are added to the test's own."),
  data: list(text)
    .optional()
    .describe('Files and folders, from anywhere, that the program finds in its working directory.'),
  runs: list(mapping({ ...programFields, binary: innerPath.optional().describe('The program that the build makes.') }))
    .default([{}])
    .describe('What to build and run, in order. A run inherits the keys that it lacks from the test.'),
  expected: innerPath.optional().describe('The file that holds the expected output.'),
});

type Settings = z.output<typeof schema>;

/** A run names its program either by the file that the build makes or by its main. */
interface Program {
  project: string;
  binary: string | undefined;
  main: string | undefined;
  args: string[];
  stdin: string | undefined;
}

function programsOf(settings: Settings): Program[] {
  return settings.runs.map((given) => {
    const { project = settings.project ?? DEFAULT_PROJECT, args = settings.args ?? [], stdin = settings.stdin } = given;
    const main = given.main ?? (given.binary === undefined ? settings.main : undefined);
    const binary = given.binary ?? (main === undefined && project === DEFAULT_PROJECT ? 'obj/test' : undefined);
    return { project, binary, main, args, stdin };
  });
}

function inputOf(run: TestRun, file: string | undefined): Buffer | undefined {
  const input = file === undefined ? undefined : run.setting.client.files.get(file);
  if (file !== undefined && !input)
    throw new TestError(`${run.setting.test.yaml.label}: stdin: the test has no file ${file}.`);
  return input?.bytes;
}

/** In SPARKlib's tests a test.out is a proof's baseline, which upstream never reads for a program. */
function readsTestOut(run: TestRun): boolean {
  const { presetName, plain } = run.setting.libraries;
  return !run.tree.projects.usesSparklib && (presetName === undefined || plain.length > 0);
}

export const exec: Driver<Settings> = {
  name: 'exec',
  description: 'Builds a client of the library and runs it, with its contracts checked.',
  target: 'test',
  schema,
  defaultTimeout: 300,

  needs(settings, { client, test }) {
    addData(client, settings.data ?? [], test.yaml);
    const programs = programsOf(settings);
    const mains = programs.flatMap(({ main }) => main ?? []);
    return {
      tools: [gnat],
      ada: {
        projects: programs.map(({ project, binary, main }) => clientProject(project, binary, main)),
        compiles: 'mains',
        files: mains,
        onlyFiles: mains.length === programs.length,
        bodyMode: true,
      },
    };
  },

  async run(settings, run) {
    const { expected } = settings;
    refuseUnreadScenario(run, settings);
    if (expected !== undefined) requireBaseline(run, expected);
    let output = '';
    for (const [index, { binary, main, args, stdin }] of programsOf(settings).entries()) {
      const input = inputOf(run, stdin);
      const project = rootProject(run, index);
      const program = clearProgram(run, binary ?? relative(run.workDir, locateMain(run, project, main)));
      // Library objects are shared only between builds with the same arguments.
      const isOnlyMain = attribute(project, 'main').length === 1;
      await buildProject(run, project, { args: main === undefined || isOnlyMain ? [] : [main] });
      output += run.text(await run.exec(program, args, { input }));
    }
    if (expected !== undefined || readsTestOut(run)) {
      await checkBaseline(run, output, { style: 'program', file: expected, required: expected !== undefined });
    } else {
      const diff = await differences('', output, 'program');
      if (diff !== undefined) throw new OutputMismatch(diff);
    }
  },
};

import type { z } from 'zod';
import { differences, OutputMismatch } from '../../baseline/compare.js';
import { TestError } from '../../errors.js';
import { buildProject, rootProject } from '../../steps/build-project.js';
import { checkBaseline, readBaseline, requireBaseline } from '../../steps/check-baseline.js';
import { clientProject, DEFAULT_PROJECT } from '../../steps/client-project.js';
import { clearProgram } from '../../steps/run-program.js';
import type { TestRun } from '../../steps/test-run.js';
import { commonFields, innerPath, list, scenarioFields, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';

const programFields = {
  args: list(text).optional().describe("The program's arguments."),
  stdin: innerPath.optional().describe("A file of the test, given as the program's standard input."),
};

const schema = mapping({
  ...commonFields,
  ...scenarioFields,
  ...programFields,
  sources: text.optional().describe("A folder whose files are added to the test's own."),
  runs: list(mapping({ project: text, binary: innerPath, ...programFields }))
    .default([{ project: DEFAULT_PROJECT, binary: 'obj/test' }])
    .describe('What to build and run, in order.'),
  expected: innerPath.optional().describe('The file that holds the expected output.'),
});

type Settings = z.output<typeof schema>;

function inputOf(run: TestRun, file: string | undefined): Buffer | undefined {
  const input = file === undefined ? undefined : run.setting.client.files.get(file);
  if (file !== undefined && !input)
    throw new TestError(`${run.setting.test.yaml.label}: stdin: the test has no file ${file}.`);
  return input?.bytes;
}

/** In SPARKlib's tests a test.out is a proof's baseline, which upstream never reads for a program. */
function readsTestOut(run: TestRun): boolean {
  const { presetName, plain } = run.setting.libraries;
  const isSparklibTest = run.tree.projects.usesSparklib || (presetName !== undefined && plain.length === 0);
  return !isSparklibTest && readBaseline(run) !== undefined;
}

export const exec: Driver<Settings> = {
  name: 'exec',
  description: 'Builds a client of the library and runs it, with its contracts checked.',
  target: 'test',
  schema,
  defaultTimeout: 300,

  needs: ({ runs }) => ({
    tools: [gnat],
    ada: {
      projects: runs.map(({ project, binary }) => clientProject(project, binary)),
      compiles: 'mains',
      bodyMode: true,
    },
  }),

  async run(settings, run) {
    const { expected } = settings;
    if (expected !== undefined) requireBaseline(run, expected);
    let output = '';
    for (const [index, { binary, args = settings.args ?? [], stdin = settings.stdin }] of settings.runs.entries()) {
      const input = inputOf(run, stdin);
      const program = clearProgram(run, binary);
      await buildProject(run, rootProject(run, index));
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

import { resolve } from 'node:path';
import type { z } from 'zod';
import { testProgramVariants } from '../../alire/test-list.js';
import { buildProgram, programNeeds } from '../../programs/build-program.js';
import { addCase, caseVariants, forCase } from '../../programs/cases.js';
import { addData } from '../../programs/data.js';
import { outputFields, programFields, settingFields, statusField } from '../../programs/fields.js';
import { outputRule } from '../../programs/output.js';
import { runWatched } from '../../programs/run-watched.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import { commonFields, innerPath, list } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import type { Driver } from '../driver.js';

const oneRun = mapping({
  ...programFields,
  status: statusField,
  binary: innerPath.optional().describe('The program that the build makes. It takes the place of main.'),
});

const schema = mapping({
  ...commonFields,
  ...settingFields,
  ...programFields,
  ...outputFields,
  runs: list(oneRun)
    .default([{}])
    .describe('What to build and run, in order. A run inherits the keys that it lacks from the test.'),
});

type Settings = z.output<typeof schema>;

function runsOf({ runs, project, main, args, stdin, status }: Settings): z.output<typeof oneRun>[] {
  return runs.map((given) => ({ project, args, stdin, status, ...(given.binary === undefined && { main }), ...given }));
}

export const exec: Driver<Settings> = {
  name: 'exec',
  description: 'Builds a program and runs it. Its status and its output are checked.',
  target: 'test',
  schema,
  defaultTimeout: 300,

  variants: ({ cases, project, main }, _, test) =>
    cases === undefined && project !== undefined && main === undefined
      ? testProgramVariants(resolve(test.folder, project))
      : caseVariants(cases, test),

  needs(settings, { client, test }) {
    addData(client, settings.data ?? [], test.yaml);
    addCase(client, test, settings.expected);
    return { tools: [gnat], ada: programNeeds(runsOf(settings), settings.assertions) };
  },

  async run(settings, run) {
    const { test } = run.setting;
    refuseUnreadScenario(run, settings);
    const rule = outputRule(run, settings);
    const runs = runsOf(settings);
    const programs = new Set(runs.map(({ project, main, binary }) => JSON.stringify([project, main, binary])));
    let output = '';
    for (const [index, { args = [], stdin, status = 0, ...choice }] of runs.entries()) {
      const isCheckedOtherwise = rule.expectsText || status !== 0 || programs.size > 1;
      output += await runWatched(run, {
        program: await buildProgram(run, choice, index, { assertions: settings.assertions, isCheckedOtherwise }),
        args: args.map((argument) => forCase(argument, test)),
        stdin: stdin && forCase(stdin, test),
        status,
      });
    }
    await rule.check(output);
  },
};

import type { z } from 'zod';
import { textOf } from '../../baseline/compare.js';
import { sortByLocation, splitLines, withoutFeedback } from '../../baseline/normalise.js';
import { analyse, checkAnalysis, PROVER_MEMORY_MB } from '../../steps/analyse.js';
import { buildProject, rootProject } from '../../steps/build-project.js';
import { requireBaseline } from '../../steps/check-baseline.js';
import { clientProject, DEFAULT_PROJECT } from '../../steps/client-project.js';
import { clearProgram } from '../../steps/run-program.js';
import { commonFields, innerPath, scenarioFields, text } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import type { Driver } from '../driver.js';

const schema = mapping({
  ...commonFields,
  ...scenarioFields,
  project: text.default(DEFAULT_PROJECT).describe('The project to analyse and build.'),
  binary: innerPath.default('main').describe('The program to run.'),
});

const LIBRARY_INFO = /^spark-.*\.ad[sb]:\d+:\d+: info: /;

function analysisSwitches(cores: number): string[] {
  return (
    '-k --info --debug-disable-prover-feedback --output=oneline --warnings=continue --assumptions --quiet --steps=1 ' +
    `--memlimit=${PROVER_MEMORY_MB} --timeout=120 --mode=all -j${cores} --prover=cvc5 --counterexamples=off ` +
    '--check-counterexamples=on --debug-no-cache-output --report=provers'
  ).split(' ');
}

export const build: Driver<z.output<typeof schema>> = {
  name: 'build',
  description: 'Analyses, builds and runs a client under one assertion profile.',
  target: 'build',
  schema,
  defaultTimeout: 780,

  needs: ({ project, binary }) => ({
    tools: [gnatprove, gnat],
    memoryMbPerCore: PROVER_MEMORY_MB,
    ada: { projects: [clientProject(project, binary)], compiles: 'project', provesImports: true, tool: 'both' },
  }),

  async run({ binary }, run) {
    requireBaseline(run);
    const project = rootProject(run);
    const program = clearProgram(run, binary);
    const analysis = await analyse(run, project, { commands: [analysisSwitches(run.setting.cores)] });
    const messages = splitLines(withoutFeedback(analysis.output)).filter((line) => !LIBRARY_INFO.test(line));
    const warnings = splitLines(run.text(await buildProject(run, project, { cores: 1, sharing: 'quiet' })));
    const printed = run.text(await run.exec(program, []));
    const output = textOf([...sortByLocation(messages), ...sortByLocation(warnings)]) + printed;
    await checkAnalysis(run, analysis, output, { style: 'build', required: true });
  },
};

import { join, relative } from 'node:path';
import type { z } from 'zod';
import { SPARKLIB_PROJECT_FILE } from '../../library/installed-tree.js';
import { mountSparklib } from '../../library/sparklib.js';
import { checkAnalysis, PROVER_MEMORY_MB } from '../../steps/analyse.js';
import { requireBaseline } from '../../steps/check-baseline.js';
import { DEFAULT_PROJECT } from '../../steps/client-project.js';
import { replay } from '../../steps/replay.js';
import { commonFields } from '../../suite/fields.js';
import { mapping } from '../../suite/validate.js';
import { gnat } from '../../toolchain/gnat.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import { simpleTool } from '../../toolchain/probing.js';
import type { Driver, PlanningContext } from '../driver.js';

const schema = mapping(commonFields);
const make = simpleTool('make', 'run "apt-get install make"');
const COQ_NOISE = /^.*Grammar extension.*\n?/gm;

/** Adds the whole library, in the shape of a checkout, beside the test's own files. */
function addLibrary({ client, libraries }: PlanningContext): void {
  const { view, workspace } = libraries;
  const library = libraries.sparklib();
  const projects = mountSparklib(view, library, true);
  const add = (from: string, to: string): void => {
    const file = client.files.has(to) ? undefined : view.file(from);
    if (file) client.files.set(to, file);
  };
  for (const path of view.filesIn(projects))
    if (SPARKLIB_PROJECT_FILE.test(relative(projects, path))) add(path, relative(projects, path));
  for (const [from, to] of [
    [join(projects, '../../include/spark'), 'src'],
    [join(projects, 'proof'), 'proof'],
  ] as const) {
    for (const path of view.filesUnder(from)) add(path, join(to, relative(from, path)));
    client.origins.push(view.realPath(from));
  }
  for (const root of [workspace.root, library.root]) add(join(root, 'Makefile'), 'Makefile');
}

const hasCoqTemplates = (paths: Iterable<string>): boolean =>
  [...paths].some((path) => /^proof\/Coq\/[^/]+\.ctx$/.test(path));

export const libraryReplay: Driver<z.output<typeof schema>> = {
  name: 'library-replay',
  description: "Replays the recorded proofs of the whole library, Coq's included.",
  target: 'prove',
  schema,
  defaultTimeout: 780,

  needs(_, context) {
    addLibrary(context);
    return {
      tools: hasCoqTemplates(context.client.files.keys()) ? [gnatprove, make] : [gnatprove],
      optionalTools: [gnat],
      memoryMbPerCore: PROVER_MEMORY_MB,
      ada: {
        projects: [{ file: DEFAULT_PROJECT }],
        compiles: 'everything',
        tool: 'gnatprove',
        scenario: { SPARKLIB_INSTALLED: 'False', SPARKLIB_BODY_MODE: 'On' },
      },
    };
  },

  async run(_, run) {
    const { client, cores } = run.setting;
    requireBaseline(run);
    if (hasCoqTemplates(client.files.keys())) await run.exec('make', ['-B', 'generate']);
    const switches =
      '-k --quiet --debug-disable-prover-feedback --output=oneline --report=fail --warnings=continue --assumptions --mode=all ' +
      `-j${cores} --memlimit=${PROVER_MEMORY_MB} --steps=200 --timeout=120 --replay --prover=coq,cvc5,z3,altergo,colibri ` +
      '--counterexamples=off --check-counterexamples=on --debug-no-cache-output';
    await replay(run, { commands: [switches.split(' ')] }, (analysis) =>
      checkAnalysis(run, analysis, analysis.output.replace(COQ_NOISE, ''), { style: 'proof' }),
    );
  },
};

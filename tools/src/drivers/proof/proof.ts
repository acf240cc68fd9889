import { TestError, TestSkip } from '../../errors.js';
import { WORKING_DIR } from '../../projects/project-tree.js';
import { analyse, PROVER_MEMORY_MB, type Analysis } from '../../steps/analyse.js';
import { rootProject } from '../../steps/build-project.js';
import { clientProject, DEFAULT_PROJECT, withProofFolder } from '../../steps/client-project.js';
import { replay } from '../../steps/replay.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import { gnat } from '../../toolchain/gnat.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import type { Driver } from '../driver.js';
import { foresee } from './foresee.js';
import { judgeProof } from './judge-proof.js';
import { analyseWithLibraryPhases } from './library-phases.js';
import { regenerate } from './regenerate.js';
import { replays, requestFor, unitsToProve } from './request.js';
import { isInBodyMode, proofSchema, type ProofSettings } from './settings.js';
import { unitVariants } from './split.js';
import { scenarioIn } from './switches.js';

export const proof: Driver<ProofSettings> = {
  name: 'proof',
  description: 'Proves a project with gnatprove, and compares what stays unproved with the baseline.',
  target: 'prove',
  runsOnlyTools: true,
  schema: proofSchema,
  defaultTimeout: 300,
  hasSessions: (settings) => settings.replay !== undefined,
  variants: unitVariants,
  foresee,

  needs(settings, { client, test, libraries }) {
    const { project = DEFAULT_PROJECT, library, config_dir: configFolder, switches = [] } = settings;
    if (
      configFolder !== undefined &&
      !client.folders.has(configFolder.replace(/^\.\/|\/$/g, '')) &&
      configFolder !== '.'
    ) {
      throw new TestError(`${test.yaml.label}: config_dir: the test has no folder ${configFolder}.`);
    }
    const unitFiles = test.variant?.files;
    const ownProject = settings.replay ? withProofFolder(clientProject(project)) : clientProject(project);
    return {
      tools: [gnatprove],
      optionalTools: [gnat],
      memoryMbPerCore: PROVER_MEMORY_MB,
      ada: {
        projects: [library === undefined ? ownProject : { library }],
        compiles: switches.includes('-U') ? 'everything' : 'project',
        tool: 'gnatprove',
        files: [...(unitFiles ?? []), ...switches.filter((given) => !given.startsWith('-'))],
        onlyFiles: unitFiles !== undefined,
        bodyMode: isInBodyMode(settings, libraries),
        scenario: {
          ...(configFolder !== undefined && { SPARKLIB_CONFIG_DIR: `${WORKING_DIR}/${configFolder}` }),
          ...scenarioIn(switches),
        },
      },
    };
  },

  async runJointly(settings, run, joint) {
    if (replays(settings, run.tree.projects)) return;
    const request = await requestFor(run, settings, unitsToProve(run, settings), run.setting.cores);
    await joint.lead(run, async () => (await analyseWithLibraryPhases(run, rootProject(run), request)).output);
  },

  async run(settings, run) {
    const { test, options, cores } = run.setting;
    refuseUnreadScenario(run, settings);
    const units = unitsToProve(run, settings);
    if (test.variant?.files && units.length === 0) throw new TestSkip('the library has no such unit in this scenario');
    const judge = (analysis: Analysis): Promise<void> => judgeProof(run, settings, analysis);
    if (options.updateSessions) return judge(await regenerate(run, settings, units));
    const request = await requestFor(run, settings, units, cores);
    if (replays(settings, run.tree.projects)) return replay(run, request, judge);
    const printed = run.setting.joint?.handOver(run);
    if (printed !== undefined) return judge(await analyse(run, rootProject(run), { ...request, printed }));
    return judge(await analyseWithLibraryPhases(run, rootProject(run), request));
  },
};

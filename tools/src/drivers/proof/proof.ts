import { TestError } from '../../errors.js';
import { WORKING_DIR } from '../../library/project-tree.js';
import { SESSION_FILE } from '../../sessions/recorded.js';
import { analyse, checkAnalysis, PROVER_MEMORY_MB, type Analysis } from '../../steps/analyse.js';
import { rootProject } from '../../steps/build-project.js';
import { readBaseline } from '../../steps/check-baseline.js';
import { clientProject, DEFAULT_PROJECT } from '../../steps/client-project.js';
import { replay } from '../../steps/replay.js';
import { refuseUnreadScenario } from '../../steps/scenario.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnat } from '../../toolchain/gnat.js';
import { gnatprove } from '../../toolchain/gnatprove.js';
import type { Driver } from '../driver.js';
import { regenerate } from './regenerate.js';
import { analyseWithReuse } from './reuse.js';
import { schema, type ProofSettings } from './settings.js';
import { endUnanalysed, fileToProve, unitVariants } from './split.js';
import { projectSwitches, proofSwitches, scenarioIn } from './switches.js';

function prove(run: TestRun, switches: string[]): Promise<Analysis> {
  const inputs = [...run.setting.client.files.keys(), ...run.tree.files.keys()];
  // gnatprove reads any session that it finds, but its cache of answers does not depend on them.
  const hasSessions = inputs.some((path) => path.endsWith(SESSION_FILE));
  return (hasSessions ? analyse : analyseWithReuse)(run, rootProject(run), switches);
}

/** Without -U, gnatprove leaves out the units that no main needs. */
function scopeSwitches({ library }: ProofSettings, unitFile: string | undefined): string[] {
  if (unitFile !== undefined) return ['-u', unitFile];
  return library === undefined ? [] : ['-U'];
}

/** A library has no baseline until it needs one, and its warnings alone are no reason for one. */
function isProvedInPlace(run: TestRun, { library }: ProofSettings, { analysed, unproved, output }: Analysis): boolean {
  const isClean = analysed && unproved.length === 0 && !/: (low|medium|high|error): /.test(output);
  return library !== undefined && isClean && readBaseline(run) === undefined;
}

export const proof: Driver<ProofSettings> = {
  name: 'proof',
  description: 'Proves a project with gnatprove, and compares what stays unproved with the baseline.',
  target: 'prove',
  schema,
  defaultTimeout: 300,
  hasSessions: (settings) => settings.replay !== undefined,
  variants: unitVariants,

  needs(
    { project = DEFAULT_PROJECT, library, config_dir: configFolder, body_mode: bodyMode, switches = [] },
    { client, test },
  ) {
    if (
      configFolder !== undefined &&
      !client.folders.has(configFolder.replace(/^\.\/|\/$/g, '')) &&
      configFolder !== '.'
    ) {
      throw new TestError(`${test.yaml.label}: config_dir: the test has no folder ${configFolder}.`);
    }
    const unitFiles = test.variant?.files;
    return {
      tools: [gnatprove],
      optionalTools: [gnat],
      memoryMbPerCore: PROVER_MEMORY_MB,
      ada: {
        projects: [library === undefined ? clientProject(project) : { library }],
        compiles: 'project',
        tool: 'gnatprove',
        files: [...(unitFiles ?? []), ...switches.filter((given) => !given.startsWith('-'))],
        onlyFiles: unitFiles !== undefined,
        bodyMode,
        scenario: {
          ...(configFolder !== undefined && { SPARKLIB_CONFIG_DIR: `${WORKING_DIR}/${configFolder}` }),
          ...scenarioIn(switches),
        },
      },
    };
  },

  async run(settings, run) {
    const { test, options, libraries } = run.setting;
    refuseUnreadScenario(run, settings);
    const unitFile = fileToProve(run);
    const own = run.tree.projects.usesSparklib ? [] : projectSwitches(rootProject(run), test.variant?.files);
    const switchesFor = (chosen: ProofSettings, cores: number): string[] => [
      ...proofSwitches(chosen, cores, own, options.provers ?? libraries.workspace.provers),
      ...scopeSwitches(chosen, unitFile),
    ];
    if (options.updateSessions) await regenerate(run, settings, switchesFor);
    else if (settings.replay) await replay(run, switchesFor(settings, run.setting.cores));
    else {
      const analysis = await prove(run, switchesFor(settings, run.setting.cores));
      if (unitFile !== undefined && !analysis.analysed) endUnanalysed(run);
      if (!isProvedInPlace(run, settings, analysis))
        await checkAnalysis(run, analysis, analysis.output, { style: 'proof' });
    }
  },
};

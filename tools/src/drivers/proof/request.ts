import { basename, parse } from 'node:path';
import { isExternallyBuilt } from '../../ada/project.js';
import { remember } from '../../files/memo.js';
import { mainFileOf, type OwnUnit } from '../../projects/own-units.js';
import type { ProjectTree } from '../../projects/project-tree.js';
import { stagedRoots, stagedUnits } from '../../staging/staged-projects.js';
import { TestError } from '../../errors.js';
import type { AnalysisRequest } from '../../steps/analyse.js';
import { rootProject } from '../../steps/build-project.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnatprove, onlyTheseFiles } from '../../toolchain/gnatprove.js';
import type { ProofSettings } from './settings.js';
import { projectSwitches, proofSwitches, proversFor, type ProjectSwitches } from './switches.js';

/** SPARKlib's clients are proved by upstream's command line, whatever their projects say. */
export function switchesOfProject({ library }: ProofSettings, tree: ProjectTree): ProjectSwitches {
  const roots = tree.roots.flatMap((root) => [root, ...root.aggregated]);
  return projectSwitches(tree.usesSparklib && library === undefined ? [] : roots);
}

export function replays({ replay, switches = [] }: ProofSettings, { roots }: ProjectTree): boolean {
  return replay !== undefined || [...projectSwitches(roots).all, ...switches].includes('--replay');
}

/** The units that the test is to prove: the project's own, or those that its variant or its switches name. */
export function unitsToProve(run: TestRun, { switches = [] }: ProofSettings): OwnUnit[] {
  const [root] = stagedRoots(run.tree, run.setting.stage, rootProject(run));
  const units = root ? stagedUnits(root) : [];
  const named = run.setting.test.variant?.files ?? filesAmong(switches, units);
  if (named.length === 0) return units;
  return units.filter(({ files }) => [...files.keys()].some((file) => named.some((name) => isNamed(file, name))));
}

const isNamed = (file: string, written: string): boolean => [file, parse(file).name].includes(basename(written));

export function filesAmong(switches: readonly string[], units: readonly OwnUnit[]): string[] {
  const files = units.flatMap((unit) => [...unit.files.keys()]);
  return switches.filter(
    (given) => !given.startsWith('-') && (/\.ad[sba]$/.test(given) || files.some((file) => isNamed(file, given))),
  );
}

/** Whether `-U` would take on more than the project's own units. */
function importsSources(tree: ProjectTree): boolean {
  return tree.projects
    .map((project) => tree.ownerOf(project))
    .some((owner) => !tree.requested.has(owner) && !owner.isAbstract && !isExternallyBuilt(owner));
}

/**
 * What to ask of gnatprove so that it says of these units what `gnatprove -U` says of them. A command line names one
 * list of provers for all its files, so files that the project gives different lists get a command each.
 */
export async function requestFor(
  run: TestRun,
  settings: ProofSettings,
  units: readonly OwnUnit[],
  cores: number,
): Promise<AnalysisRequest> {
  const { tools, options, libraries, test } = run.setting;
  const { facts } = await tools.require(gnatprove);
  const { library, switches = [] } = settings;
  const tree = run.tree.projects;
  const own = switchesOfProject(settings, tree);
  const provers = (file: string): readonly string[] | undefined =>
    proversFor(file, settings, own, options.provers ?? libraries.workspace.provers);
  const command = (scope: string[], list: readonly string[] | undefined): string[] => [
    ...scope,
    ...proofSwitches(settings, cores, own, list),
  ];
  const filesByProvers = new Map<string | undefined, string[]>();
  for (const file of new Set(units.map(mainFileOf)))
    remember(filesByProvers, provers(file)?.join(), () => []).push(file);
  const [firstFile = ''] = units.map(mainFileOf);
  const sharedProvers = filesByProvers.size > 1 ? undefined : provers(firstFile);

  const namesFiles = filesAmong(switches, units).length > 0;
  const asksForAll = [...projectSwitches(tree.roots).all, ...switches].includes('-U');
  if (asksForAll && namesFiles) {
    throw new TestError(
      `${test.yaml.label}: switches: with both -U and a file, gnatprove ignores the effects of what that file imports. ` +
        'Remove one of them.',
    );
  }
  if (namesFiles) return { commands: [command(onlyTheseFiles(facts), sharedProvers)] };
  const isWhole = test.variant?.files === undefined && filesByProvers.size === 1 && !importsSources(tree);
  if (asksForAll || isWhole) return { commands: [command(['-U'], sharedProvers)], ownUnitsOnly: library !== undefined };
  if (units.length === 0) throw new TestError(`${basename(rootProject(run).path)} has no Ada source to prove.`);
  return {
    commands: [...filesByProvers].map(([list, files]) =>
      command([...onlyTheseFiles(facts), ...files], list?.split(',')),
    ),
  };
}

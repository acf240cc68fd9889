import { join } from 'node:path';
import { provesWholeTree } from '../../ada/project.js';
import { TestError } from '../../errors.js';
import { remember } from '../../files/memo.js';
import { ClientFiles } from '../../projects/client-files.js';
import type { Libraries } from '../../library/libraries.js';
import { isPlainlySpark, isSparkByDefault, ownUnits, type OwnUnit } from '../../projects/own-units.js';
import { ProjectTree, type AdaNeeds } from '../../projects/project-tree.js';
import type { TestRun } from '../../steps/test-run.js';
import { matrixVariants, type Variant } from '../../suite/test-case.js';
import { filesAmong } from './request.js';
import { isInBodyMode, type ProofSettings } from './settings.js';
import { scenarioIn } from './switches.js';

interface Units {
  all: OwnUnit[];
  /** Those in which gnatprove must find something to analyse. */
  plainlySpark: OwnUnit[];
}

function unitsOf(tree: ProjectTree): Units {
  const all = tree.roots.flatMap((root) => ownUnits(tree, root));
  const byDefault = tree.roots.some((root) => isSparkByDefault(tree, root));
  return { all, plainlySpark: all.filter((unit) => isPlainlySpark(unit, byDefault)) };
}

/**
 * One variant for each unit that the library has in any scenario of the matrix. A library with no unit that
 * plainly is in SPARK stays one test, and so does one whose switches say themselves what gnatprove is to prove.
 */
export function unitVariants(settings: ProofSettings, libraries: Libraries): Variant[] {
  const { library, split, matrix, switches = [] } = settings;
  const bodyMode = isInBodyMode(settings, libraries);
  if (split === undefined || library === undefined) return [];
  const combinations = matrixVariants(matrix);
  const filesByUnit = new Map<string, Set<string>>();
  for (const combination of combinations.length > 0 ? combinations : [undefined]) {
    const scenario = { ...scenarioIn(switches), ...settings.scenario, ...combination?.scenario };
    const nobody = new ClientFiles(join(libraries.workspace.stateFolder, 'no-client'));
    const needs: AdaNeeds = { projects: [{ library }], compiles: 'project', tool: 'gnatprove', bodyMode, scenario };
    const tree = new ProjectTree(nobody, needs, libraries);
    const { all, plainlySpark } = unitsOf(tree);
    const hasOwnScope =
      switches.includes('-U') || tree.roots.some(provesWholeTree) || filesAmong(switches, all).length > 0;
    if (plainlySpark.length === 0 || hasOwnScope) return [];
    for (const { name, files } of all)
      for (const file of files.keys()) remember(filesByUnit, name, () => new Set()).add(file);
  }
  return [...filesByUnit].map(([label, files]) => ({ label, files: [...files] }));
}

/** Ends the test of a unit that plainly is in SPARK, for when gnatprove analysed nothing in it. */
export function refuseUnanalysedUnit({ tree, setting: { test } }: TestRun): void {
  const unit = unitsOf(tree.projects).plainlySpark.find(({ files }) =>
    test.variant?.files?.some((file) => files.has(file)),
  );
  if (unit) throw new TestError(`${unit.name} is in SPARK, but gnatprove analysed nothing in it. Check "switches".`);
}

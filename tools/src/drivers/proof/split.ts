import { join } from 'node:path';
import { TestError, TestSkip } from '../../errors.js';
import { remember } from '../../files/memo.js';
import { ClientFiles } from '../../library/client-files.js';
import type { Libraries } from '../../library/libraries.js';
import { isPlainlySpark, isSparkByDefault, ownUnits, type OwnUnit } from '../../library/own-units.js';
import { ProjectTree, type AdaNeeds } from '../../library/project-tree.js';
import type { TestRun } from '../../steps/test-run.js';
import { matrixVariants, type Variant } from '../../suite/test-case.js';
import type { ProofSettings } from './settings.js';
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
 * One variant for each unit that the library has in any scenario of the matrix. A unit with no SPARK in it is
 * skipped, so a library is split only if some unit may not be: else skips alone could make a run green.
 */
export function unitVariants(settings: ProofSettings, libraries: Libraries): Variant[] {
  const { library, split, matrix, body_mode: bodyMode, switches = [] } = settings;
  if (split === undefined || library === undefined) return [];
  const combinations = matrixVariants(matrix);
  const filesByUnit = new Map<string, Set<string>>();
  for (const combination of combinations.length > 0 ? combinations : [undefined]) {
    const scenario = { ...scenarioIn(switches), ...settings.scenario, ...combination?.scenario };
    const nobody = new ClientFiles(join(libraries.workspace.stateFolder, 'no-client'));
    const needs: AdaNeeds = { projects: [{ library }], compiles: 'project', tool: 'gnatprove', bodyMode, scenario };
    const { all, plainlySpark } = unitsOf(new ProjectTree(nobody, needs, libraries));
    if (plainlySpark.length === 0) return [];
    for (const { name, files } of all)
      for (const file of files.keys()) remember(filesByUnit, name, () => new Set()).add(file);
  }
  return [...filesByUnit].map(([label, files]) => ({ label, files: [...files] }));
}

function unitOfRun(run: TestRun): { unit: OwnUnit; isPlainlySpark: boolean } {
  const { all, plainlySpark } = unitsOf(run.tree.projects);
  const unit = all.find(({ files }) => run.setting.test.variant?.files?.some((file) => files.has(file)));
  if (!unit) throw new TestSkip('the library has no such unit in this scenario');
  return { unit, isPlainlySpark: plainlySpark.includes(unit) };
}

/** The file by which gnatprove is told to prove the test's unit. */
export function fileToProve(run: TestRun): string | undefined {
  return run.setting.test.variant?.files && [...unitOfRun(run).unit.files.keys()].at(-1);
}

/** Ends the test of a unit in which gnatprove analysed nothing. */
export function endUnanalysed(run: TestRun): never {
  const { unit, isPlainlySpark } = unitOfRun(run);
  if (isPlainlySpark)
    throw new TestError(`${unit.name} is in SPARK, but gnatprove analysed nothing in it. Check "switches".`);
  throw new TestSkip('nothing to prove: the unit is not in SPARK, or it is generic and proved in its instances');
}

import { basename, join, relative } from 'node:path';
import { stringify } from 'yaml';
import { sparkClaimOf } from '../ada/spark-mode.js';
import { libraryProof, NEEDS_GNATPROVE, type FirstTest, type Proposals } from './first-test.js';
import { sharesSources } from './roles.js';
import type { FoundProject } from './survey.js';
import { uniqueNames } from './unique-names.js';

/** gnatprove analyses a generic only where it has an instance. */
function hasOnlyGenerics({ units }: FoundProject): boolean {
  const claims = units.map(({ files }) => [...files.values()].map(sparkClaimOf));
  const inSpark = claims.filter((unit) => unit.some(({ mode }) => mode === 'on'));
  return inSpark.length > 0 && inSpark.every((unit) => unit.some(({ isTemplate }) => isTemplate));
}

/** A test under `group` for each proof project, and for each library in SPARK that none of those proves. */
export function proofTests(
  root: string,
  group: string,
  libraries: ReadonlyMap<string, FoundProject>,
  proofs: readonly FoundProject[],
): Proposals {
  const unproved = [...libraries].filter(
    ([, found]) => found.hasSpark && !proofs.some((proof) => sharesSources(proof, found)),
  );
  const provable = unproved.filter(([, found]) => !hasOnlyGenerics(found));
  const ofLibraries = provable.map(([name, { path }]) => ({
    folder: join(group, name),
    files: libraryProof(name),
    account: `proves each unit of ${path}`,
  }));
  const names = uniqueNames(proofs, ({ path }) => [basename(path, '.gpr'), path.slice(0, -'.gpr'.length)]);
  const ofProjects = [...names].map(([{ project, path }, name]): FirstTest => {
    const folder = join(group, libraries.has(name) ? `${name}-project` : name);
    const settings = { driver: 'proof', project: relative(join(root, folder), project.path) };
    return { folder, files: { 'test.yaml': stringify(settings), ...NEEDS_GNATPROVE }, account: `proves ${path}` };
  });
  const omissions = (proofs.length > 0 ? [] : unproved.filter((entry) => !provable.includes(entry))).map(
    ([, { path }]) => ({
      subject: `a proof of ${path}`,
      reason: 'its SPARK units are all generic',
      next: 'Add a test with "driver: proof" that has an instance of each.',
    }),
  );
  return { tests: [...ofLibraries, ...ofProjects], omissions };
}

import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { TARGETS, type Driver, type Target } from '../drivers/driver.js';
import { driverOf, PUBLIC_DRIVERS } from '../drivers/table.js';
import { messageOf, TestError } from '../errors.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { listFolder } from '../files/read.js';
import { workspaceSparklib, type Libraries } from '../library/libraries.js';
import { discoverTests, nameOf, readTestFolder, type TestFolder } from '../suite/discover.js';
import type { CommonSettings } from '../suite/fields.js';
import { matrixVariants, type TestCase, type Variant } from '../suite/test-case.js';
import { readSettings } from '../suite/test-yaml.js';

const MAX_VARIANTS = 10_000;
export const WORKSPACE_PROJECT = 'nx-ada-workspace';

export interface Runnable {
  driver: Driver;
  settings: CommonSettings;
}

/** A test, or the compile check of a library, with its settings read. */
export interface Entry {
  test: TestCase;
  /** Unique. It is the test's name, unless that is taken or Nx cannot select it. */
  project: string;
  /** Unique, and relative to the workspace. Only for a variant or a library may it not exist. */
  root: string;
  targets: readonly Target[];
  /** Absent when `test.problem` says why the test cannot run. */
  runnable?: Runnable;
  /** For a compile check, the library's name. */
  library?: string;
}

function variantsOf({ driver, settings }: Runnable, libraries: Libraries, test: TestFolder): Variant[] {
  const own = driver.variants?.(settings, libraries.inOwnCrate.get(settings.library ?? '') ?? libraries, test) ?? [];
  const matrix = settings.matrix ?? {};
  const count = Object.values(matrix).reduce((product, values) => product * values.length, own.length || 1);
  if (count > MAX_VARIANTS)
    throw new TestError(`The test has ${count} variants, over the limit of ${MAX_VARIANTS}. Split it.`);
  const combinations = matrixVariants(matrix);
  if (own.length === 0 || combinations.length === 0) return [...own, ...combinations];
  return combinations.flatMap((outer) =>
    own.map((inner) => ({ ...outer, ...inner, label: `${outer.label}__${inner.label}` })),
  );
}

/** Nx would read these as patterns or flags, or find them taken, as it does "constructor". */
function projectNameOf(name: string): string {
  const plain = name.replaceAll(/[,*\p{Cc}]|^[!-]/gu, '_');
  return plain in {} || plain === WORKSPACE_PROJECT ? `${plain}-test` : plain;
}

/** The entries of one test directory. A problem with it makes an entry that fails, and touches no other. */
function entriesOf(folder: TestFolder, libraries: Libraries): Entry[] {
  const entry = (test: TestCase, rest: Pick<Entry, 'targets' | 'runnable'>): Entry => ({
    test,
    project: projectNameOf(test.name),
    root: relative(libraries.workspace.root, join(libraries.workspace.testsRoot, test.path)),
    ...rest,
  });
  const whole = { ...folder, name: nameOf(folder.path) };
  let targets: readonly Target[] = TARGETS;
  try {
    const driver = driverOf(folder);
    targets = [driver.target];
    const runnable = { driver, settings: readSettings(folder.yaml, driver.schema) };
    const variants = variantsOf(runnable, libraries, folder).map((variant) => {
      const path = `${folder.path}/${variant.label}`;
      const settings = { ...runnable.settings, ...variant.settings };
      return entry({ ...folder, path, name: nameOf(path), variant }, { targets, runnable: { driver, settings } });
    });
    return variants.length > 0 ? variants : [entry(whole, { targets, runnable })];
  } catch (error) {
    return [entry({ ...whole, problem: messageOf(error) }, { targets })];
  }
}

function libraryEntries(libraries: Libraries, tests: readonly Entry[]): Entry[] {
  const { workspace, presetName, plain } = libraries;
  const folders = plain.map(({ name, project }): [string, string] => [name, dirname(project)]);
  const source =
    workspaceSparklib(workspace)?.root ?? (presetName && workspace.libraries[presetName]?.source && workspace.root);
  if (presetName !== undefined && source) folders.push([presetName, source]);
  return folders.flatMap(([name, folder]) => {
    const isFree =
      isWithin(workspace.root, folder) &&
      !isWithin(folder, workspace.testsRoot) &&
      !isWithin(workspace.testsRoot, folder) &&
      folders.filter(([, other]) => other === folder).length === 1 &&
      !['project.json', 'package.json'].some((file) => existsSync(join(folder, file)));
    const nowhere = join(workspace.root, '.libraries', name);
    const yaml = { label: 'workspace.json', source: '', fields: { library: name, jobs: '0' } };
    const path = tests.some(({ project }) => project === name) ? `${name}-library` : name;
    return entriesOf({ path, folder: nowhere, driver: 'library', yaml }, libraries).map((entry) => ({
      ...entry,
      root: relative(workspace.root, isFree ? folder : nowhere),
      library: name,
    }));
  });
}

/** Nx stops altogether at two projects of one name. */
function separateNamesakes(entries: Entry[]): Entry[] {
  const byName = new Map<string, Entry[]>();
  for (const entry of entries) remember(byName, entry.project, () => []).push(entry);
  return [...byName.values()].flatMap((group) => {
    if (group.length === 1) return group;
    const problem = `${group.map(({ root }) => root).join(' and ')} have the same name. Rename one.`;
    return group.map(({ test, project, root, targets }, index) => ({
      test: { ...test, problem },
      project: index === 0 ? project : `${project}~${index + 1}`,
      root: group.findIndex((other) => other.root === root) === index ? root : `${root}~${index + 1}`,
      targets,
    }));
  });
}

export function readCatalogue(libraries: Libraries): Entry[] {
  const drivers = PUBLIC_DRIVERS.map(({ name }) => name);
  const tests = discoverTests(libraries.workspace, drivers).flatMap((folder) => entriesOf(folder, libraries));
  return separateNamesakes([...tests, ...libraryEntries(libraries, tests)]);
}

/** The entries of the test directory at `folder`, which is relative to the workspace. */
export function readEntries(folder: string, libraries: Libraries): Entry[] {
  const { workspace } = libraries;
  const absolute = join(workspace.root, folder);
  const test = readTestFolder(workspace, relative(workspace.testsRoot, absolute), listFolder(absolute));
  return test ? entriesOf(test, libraries) : [];
}

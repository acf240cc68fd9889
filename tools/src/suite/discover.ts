import { realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { messageOf } from '../errors.js';
import { readInput } from '../files/input-file.js';
import type { Listing } from '../files/read.js';
import { walkFolders } from '../files/walk.js';
import { LEGACY_HELPERS } from './legacy.js';
import { readTestYaml, type TestYaml } from './test-yaml.js';
import type { Workspace } from './workspace.js';

/** A directory that holds a test. */
export interface TestFolder {
  /** Relative to the tests root. */
  path: string;
  folder: string;
  /** `legacy` for a test in upstream's older form. Absent when `problem` says why it cannot be read. */
  driver?: string;
  yaml: TestYaml;
  /** What the directory held when its test.yaml was read. */
  listing?: Listing;
  /** That of `folder`, where the walk has found it out. */
  realPath?: string | undefined;
  problem?: string;
}

export const LEGACY_DRIVER = 'legacy';
const TEST_FILE = 'test.yaml';
const LIKE_TEST_FILE = /^test\.ya?ml$/i;
const TEST_MATERIAL = /\.(ad[sb]|gpr|mlw)$/;
/** Every test.yaml that we write names it. A script's folder may hold no other sign. */
const OUR_SCHEMA = 'nx-ada/dist/schemas/test.json';
const HOLDS_NO_TESTS = /(^|\/)(node_modules|\.nx)$/;

const isSlipFor = (word: string, found: string): boolean => distance(found.toLowerCase(), word) <= 2;
const hasDriverKey = ({ fields }: TestYaml): boolean => Object.keys(fields).some((key) => isSlipFor('driver', key));
const hasMaterial = ({ files }: Listing): boolean => files.some((name) => TEST_MATERIAL.test(name));

export function nameOf(path: string): string {
  return path.replaceAll('/', '__');
}

function blankTest(workspace: Workspace, path: string, file = TEST_FILE): TestFolder {
  const folder = join(workspace.testsRoot, path);
  return { path, folder, yaml: { label: relative(workspace.root, join(folder, file)), source: '', fields: {} } };
}

/** A folder's test.yaml, or else a file that was perhaps meant to be it. */
function testFileIn({ files, broken }: Listing): string | undefined {
  const names = [...files, ...broken];
  return names.includes(TEST_FILE) ? TEST_FILE : names.find((name) => LIKE_TEST_FILE.test(name));
}

function readAs(workspace: Workspace, path: string, listing: Listing, file?: string): TestFolder | undefined {
  const test = { ...blankTest(workspace, path, file), listing };
  const { label } = test.yaml;
  try {
    if (file) test.yaml = readTestYaml(readInput(join(test.folder, file)).bytes, label);
  } catch (error) {
    // Another tool's test.yml need not be YAML that we can read.
    return file === TEST_FILE || hasMaterial(listing) ? { ...test, problem: messageOf(error) } : undefined;
  }
  const { fields } = test.yaml;
  if (typeof fields.driver === 'string') return { ...test, driver: fields.driver };

  const looksLegacy = listing.files.includes('test.py') || LEGACY_HELPERS.some((key) => key in fields);
  if (looksLegacy && !path.includes('/')) return { ...test, driver: LEGACY_DRIVER };
  // A test.yaml of some other tool is left alone, but a slip in one of ours must not make a test vanish.
  const isOurs =
    hasDriverKey(test.yaml) ||
    test.yaml.source.includes(OUR_SCHEMA) ||
    ((file !== undefined || listing.files.includes('test.opt')) && hasMaterial(listing));
  return isOurs ? { ...test, problem: `${label}: no driver is named. Add a line such as "driver: exec".` } : undefined;
}

export function readTestFolder(workspace: Workspace, path: string, listing: Listing): TestFolder | undefined {
  const file = testFileIn(listing);
  const test = readAs(workspace, path, listing, file);
  if (!test || file === undefined || file === TEST_FILE) return test;
  return { ...test, problem: `${test.yaml.label} is not read under that name. Rename it to ${TEST_FILE}.` };
}

/** Where data is expected, a test is known only by one of `drivers`, or by a slip for one beside Ada or WhyML. */
function readStrayTest(
  workspace: Workspace,
  path: string,
  listing: Listing,
  drivers: readonly string[],
): TestFolder | undefined {
  const file = testFileIn(listing);
  const test = file === undefined ? undefined : readAs(workspace, path, listing, file);
  if (!test) return undefined;
  const named = Object.entries(test.yaml.fields).find(([key]) => isSlipFor('driver', key))?.[1];
  const isUnreadable = test.problem !== undefined && test.yaml.source === '';
  const isSlip = isUnreadable || (typeof named === 'string' && drivers.some((name) => isSlipFor(name, named)));
  return drivers.includes(test.driver ?? '') || (isSlip && hasMaterial(listing)) ? test : undefined;
}

/** All that lies in a test's directory is its input, so a test in there is refused. */
function testsInside(workspace: Workspace, outer: TestFolder, drivers: readonly string[]): TestFolder[] {
  const inside: TestFolder[] = [];
  walkFolders(
    outer.folder,
    (path, listing) => {
      if (HOLDS_NO_TESTS.test(path)) return false;
      const test = path === '' ? undefined : readStrayTest(workspace, join(outer.path, path), listing, drivers);
      if (!test) return true;
      const problem =
        `${test.yaml.label} makes a test inside the test ${dirname(outer.yaml.label)}. ` +
        'Move its directory out of that one, or rename the file if it is data.';
      inside.push({ ...test, problem });
      return true;
    },
    // The outer test reports what cannot be read, when it is planned.
    { onUnreadable: () => undefined, rootListing: outer.listing },
  );
  return inside;
}

/** A link from one test to another leads to a test that runs under its own name. */
function withoutLinksTo(tests: readonly TestFolder[], nested: TestFolder[]): TestFolder[] {
  if (nested.length === 0) return nested;
  const running = new Set(tests.flatMap(({ folder, problem }) => (problem ? [] : realpathSync.native(folder))));
  return nested.filter(({ folder }) => !running.has(realpathSync.native(folder)));
}

/**
 * Walks the disk itself, since Nx sees neither linked nor ignored folders.
 * With the names of the `drivers`, it also finds the tests that lie where none can run, each with its problem.
 */
export function discoverTests(workspace: Workspace, drivers?: readonly string[]): TestFolder[] {
  const tests: TestFolder[] = [];
  const nested: TestFolder[] = [];
  const addBroken = (path: string, problem: string): void => {
    tests.push({ ...blankTest(workspace, path), problem });
  };
  walkFolders(
    workspace.testsRoot,
    (path, listing, realPath) => {
      if (HOLDS_NO_TESTS.test(path)) return false;
      const test = path === '' ? undefined : readTestFolder(workspace, path, listing);
      if (test) {
        tests.push({ ...test, realPath });
        if (drivers && listing.folders.length > 0) nested.push(...testsInside(workspace, test, drivers));
        return false;
      }
      const atRoot = drivers && path === '' ? readStrayTest(workspace, path, listing, drivers) : undefined;
      if (atRoot)
        addBroken(TEST_FILE, `${atRoot.yaml.label} lies in the tests root. Move the test to a directory of its own.`);
      for (const name of listing.broken.filter((link) => !link.startsWith('.'))) {
        addBroken(
          join(path, name),
          `${join(workspace.tests, path, name)} is a link that leads nowhere. Mend or remove it.`,
        );
      }
      return true;
    },
    { onUnreadable: (path, error) => addBroken(path, messageOf(error)) },
  );
  return [...tests, ...withoutLinksTo(tests, nested)];
}

import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { messageOf } from '../errors.js';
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
  problem?: string;
}

export const LEGACY_DRIVER = 'legacy';
const TEST_MATERIAL = /\.(ad[sb]|gpr|mlw)$/;

export function nameOf(path: string): string {
  return path.replaceAll('/', '__');
}

function blankTest(workspace: Workspace, path: string): TestFolder {
  const folder = join(workspace.testsRoot, path);
  return { path, folder, yaml: { label: relative(workspace.root, join(folder, 'test.yaml')), source: '', fields: {} } };
}

export function readTestFolder(workspace: Workspace, path: string, { files, broken }: Listing): TestFolder | undefined {
  const test = blankTest(workspace, path);
  const { label } = test.yaml;
  const hasYaml = files.includes('test.yaml') || broken.includes('test.yaml');
  try {
    if (hasYaml) test.yaml = readTestYaml(readFileSync(join(test.folder, 'test.yaml')), label);
  } catch (error) {
    return { ...test, problem: messageOf(error) };
  }
  const { fields } = test.yaml;
  if (typeof fields.driver === 'string') return { ...test, driver: fields.driver };

  const looksLegacy = files.includes('test.py') || LEGACY_HELPERS.some((key) => key in fields);
  if (looksLegacy && !path.includes('/')) return { ...test, driver: LEGACY_DRIVER };
  // A test.yaml of some other tool is left alone, but a slip in one of ours must not make a test vanish.
  const isOurs =
    Object.keys(fields).some((key) => distance(key.toLowerCase(), 'driver') <= 2) ||
    ((hasYaml || files.includes('test.opt') || files.includes('test.yml')) &&
      files.some((name) => TEST_MATERIAL.test(name)));
  return isOurs ? { ...test, problem: `${label}: no driver is named. Add a line such as "driver: exec".` } : undefined;
}

/** Walks the disk itself, since Nx sees neither linked nor ignored folders. */
export function discoverTests(workspace: Workspace): TestFolder[] {
  const tests: TestFolder[] = [];
  const addBroken = (path: string, problem: string): void => {
    tests.push({ ...blankTest(workspace, path), problem });
  };
  walkFolders(
    workspace.testsRoot,
    (path, listing) => {
      if (/(^|\/)(node_modules|\.nx)$/.test(path)) return false;
      const test = path === '' ? undefined : readTestFolder(workspace, path, listing);
      if (test) tests.push(test);
      else {
        for (const name of listing.broken.filter((link) => !link.startsWith('.'))) {
          addBroken(
            join(path, name),
            `${join(workspace.tests, path, name)} is a link that leads nowhere. Mend or remove it.`,
          );
        }
      }
      return !test;
    },
    (path, error) => {
      addBroken(path, messageOf(error));
    },
  );
  return tests;
}

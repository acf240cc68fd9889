import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Needs } from '../drivers/driver.js';
import { TestError } from '../errors.js';
import type { InputFile } from '../files/input-file.js';
import { isFolder } from '../files/read.js';
import { ClientFiles } from '../projects/client-files.js';
import type { Libraries } from '../library/libraries.js';
import { ProjectTree } from '../projects/project-tree.js';
import { collectSourceTree, type SourceTree } from '../projects/source-tree.js';
import { ownBaselineName, type TestCase } from '../suite/test-case.js';
import { locateKey } from '../suite/test-yaml.js';
import type { Runnable } from './catalogue.js';

const NOT_SHARED = /^test(\.yaml|\.opt|\.py|(\..+)?\.out)$/;

/** Every file that a test reads, as it was when it was read. */
export interface Inputs {
  client: ClientFiles;
  needs: Needs;
  tree: SourceTree | undefined;
  flags: Record<string, string[] | undefined>;
}

function readClient(test: TestCase, sources: string | undefined, workspaceRoot: string): ClientFiles {
  const client = new ClientFiles(test.realPath ?? (test.listing ? realpathSync.native(test.folder) : test.folder));
  const isOtherVariants = (name: string): boolean =>
    test.variant !== undefined && /^test\..+\.out$/.test(name) && name !== ownBaselineName(test);
  client.addFolder(client.home, '', (name) => !isOtherVariants(name) && name !== test.variant?.case?.top, test.listing);
  if (sources === undefined) return client;
  const folder = resolve(client.home, sources);
  if (!isFolder(folder)) {
    throw new TestError(
      `${locateKey(test.yaml, ['sources'])}: sources: there is no folder ${relative(workspaceRoot, folder)}. ` +
        "The path is relative to the test's directory.",
    );
  }
  const own = new Set([...client.files.keys(), ...client.folders]);
  client.addFolder(folder, '', (name) => !own.has(name) && !NOT_SHARED.test(name));
  return client;
}

export function gatherInputs(
  test: TestCase,
  { driver, settings }: Runnable,
  libraries: Libraries,
  givenFlags: Record<string, string[]>,
): Inputs {
  const client = readClient(test, settings.sources, libraries.workspace.root);
  const flags = Object.fromEntries(
    (driver.flags ?? []).flatMap(({ name }) => (name in givenFlags ? [[name, givenFlags[name]]] : [])),
  );
  const needs = driver.needs(settings, { test, client, libraries, flags });
  if (!needs.ada) return { client, needs, tree: undefined, flags };
  const scenario = { ...needs.ada.scenario, ...settings.scenario, ...test.variant?.scenario };
  return {
    client,
    needs,
    tree: collectSourceTree(new ProjectTree(client, { ...needs.ada, scenario }, libraries)),
    flags,
  };
}

export function allFiles({ client, tree }: Inputs): InputFile[] {
  return [...client.files.values(), ...[...(tree?.files.values() ?? [])].map(({ file }) => file)];
}

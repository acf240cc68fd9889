import { basename, join, relative, resolve } from 'node:path';
import { isExternallyBuilt } from '../../ada/project.js';
import { factsOf } from '../../ada/source-facts.js';
import { TestError } from '../../errors.js';
import type { InputFile } from '../../files/input-file.js';
import { isFolder } from '../../files/read.js';
import { remove, writeFile } from '../../files/write.js';
import { ClientFiles } from '../../projects/client-files.js';
import type { TestRun } from '../../steps/test-run.js';
import { locateKey } from '../../suite/test-yaml.js';
import type { PlanningContext } from '../driver.js';
import { adaSources } from './group.js';

// Under this suffix the model's files are hashed with the test, but no project takes them for sources.
const SUFFIX = '.nx-ada-model';

/** Adds the model's sources to the test's files, and returns the units that they import. */
export function addModel(written: string, { test, client, libraries }: PlanningContext): string[] {
  const folder = resolve(client.home, written);
  const model = new ClientFiles(folder);
  if (isFolder(folder) && folder !== client.home) model.addFolder(folder);
  const sources = adaSources(model);
  if (sources.length === 0) {
    throw new TestError(
      `${locateKey(test.yaml, ['model'])}: model: ${relative(libraries.workspace.root, folder)} is not another ` +
        "folder with Ada sources. The path is relative to the test's directory.",
    );
  }
  client.origins.push(folder);
  for (const [path, file] of sources) {
    client.files.delete(relative(client.home, join(folder, path)));
    client.files.set(basename(path) + SUFFIX, file);
  }
  return sources.flatMap(([, file]) => factsOf(file).withs);
}

/** Where each source that the build compiles was staged, by name. */
function stagedPaths({ tree, setting: { client, stage } }: TestRun): Map<string, string> {
  const library = [...tree.files].flatMap(([path, { isSource, inPlace, project }]) =>
    isSource && !inPlace && !isExternallyBuilt(tree.projects.ownerOf(project)) ? [path] : [],
  );
  const own = adaSources(client).map(([path]) => join(client.home, path));
  return new Map([...library, ...own].map((path) => [basename(path), stage.locate(path)]));
}

/** Writes the model over the staged sources of the same names. A spec that comes with no body drops the old body. */
export function swapInModel(run: TestRun): void {
  const { client, test } = run.setting;
  const model = new Map<string, InputFile>(
    [...client.files].flatMap(([path, file]) => (path.endsWith(SUFFIX) ? [[basename(path, SUFFIX), file]] : [])),
  );
  const staged = stagedPaths(run);
  if (![...model.keys()].some((name) => staged.has(name))) {
    throw new TestError(
      `${locateKey(test.yaml, ['model'])}: model: none of ${[...model.keys()].join(', ')} has the name of a source ` +
        'that the tests compile, so the model would replace nothing. Name its files as the library does.',
    );
  }
  for (const [name, { bytes }] of model) {
    const body = name.replace(/\.ads$/, '.adb');
    const oldBody = staged.get(body);
    if (oldBody !== undefined && !model.has(body)) remove(oldBody);
    const beside = staged.get(name.replace(/\.adb$/, '.ads'));
    writeFile(staged.get(name) ?? join(beside === undefined ? run.workDir : join(beside, '..'), name), bytes);
  }
}

import { join } from 'node:path';
import { isExternallyBuilt, objectFolder, projectClosure, type Project } from '../ada/project.js';
import { digestOfJson } from '../files/digest.js';
import { remember } from '../files/memo.js';
import { namesIn } from '../files/read.js';
import { remove } from '../files/write.js';
import { compileConfiguration, hasSwitchesByMain } from './shared-objects.js';
import type { TestRun } from './test-run.js';

/** Without these gprbuild compiles, binds and archives again. */
const BUILD_PRODUCT = /\.(o|ali|bexch|lexch)$/;
const lastConfigurations = new WeakMap<TestRun, Map<string, string>>();

/** The staged object folders that a build of `root` writes to, each with the projects that use it. */
export function objectFolders(run: TestRun, root: Project): Map<string, Project[]> {
  const folders = new Map<string, Project[]>();
  for (const project of projectClosure([root])) {
    if (isExternallyBuilt(project) || run.tree.files.get(project.path)?.inPlace === true) continue;
    remember(folders, run.setting.stage.locate(objectFolder(project)), () => []).push(project);
  }
  return folders;
}

/**
 * gprbuild compares neither switches nor the folders of sources, and all staged files have one time stamp.
 * So a test's second project would run what its first one compiled.
 */
export function forgetOtherBuilds(run: TestRun, root: Project, args: readonly string[]): void {
  if (run.tree.projects.roots.length < 2) return;
  const chosenMains = hasSwitchesByMain(root) ? args : [];
  const last = lastConfigurations.get(run) ?? new Map<string, string>();
  lastConfigurations.set(run, last);
  for (const [folder, projects] of objectFolders(run, root)) {
    const configuration = digestOfJson([
      chosenMains,
      projects.map((project) => compileConfiguration(run.tree, root, project)),
    ]);
    const stale = (last.get(folder) ?? configuration) === configuration ? [] : namesIn(folder);
    for (const name of stale.filter((each) => BUILD_PRODUCT.test(each))) remove(join(folder, name));
    last.set(folder, configuration);
  }
}

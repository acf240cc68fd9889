import { join } from 'node:path';
import { isExternallyBuilt, objectFolder, type Project } from '../../ada/project.js';
import { bundleFolder, unbundle, type Bundle } from '../../cache/folder-bundle.js';
import { digestOfJson } from '../../files/digest.js';
import { analyse, type Analysis, type AnalysisRequest } from '../../steps/analyse.js';
import { inputsBesideAda } from '../../steps/proof-reuse.js';
import { compileConfiguration } from '../../steps/shared-objects.js';
import type { TestRun } from '../../steps/test-run.js';

/**
 * What gnatprove works out about the libraries before it proves anything. It is reused only when every library
 * file, every switch and the very path are the same, so that gnatprove would write the same files again.
 * Returns what keeps them after an analysis.
 */
async function reuseLibraryPhases(run: TestRun, root: Project, switches: readonly string[]): Promise<() => void> {
  const { shared, toolchainKey, stage, client } = run.setting;
  const { projects: tree, files } = run.tree;
  const libraries = tree.projects.filter(
    (project) => tree.ownerOf(project) === project && project !== root && !isExternallyBuilt(project),
  );
  const rootFolder = objectFolder(root);
  const separate = libraries.filter((project) => !project.isAbstract && objectFolder(project) !== rootFolder);
  const clientFolders = separate
    .flatMap((project) => tree.sourcesOf(project).allFolders)
    .filter((folder) => client.holds(folder));
  const key = digestOfJson([
    toolchainKey,
    run.workDir,
    switches.filter((given) => !given.startsWith('-j')),
    root.file.digest,
    inputsBesideAda(run),
    separate.map((project) => compileConfiguration(run.tree, root, project)),
    [...files.values()].map(({ label, file }) => [label, file.digest]),
    [...client.files].flatMap(([path, { digest }]) =>
      clientFolders.some((folder) => join(client.home, path).startsWith(folder)) ? [[path, digest]] : [],
    ),
  ]);
  const folders = separate.map((project) => join(stage.locate(objectFolder(project)), 'gnatprove'));
  if (folders.length === 0) return () => undefined;
  const { value: known, keep } = await shared.take<Bundle[]>('phases', key);
  folders.forEach((folder, index) => {
    unbundle(known?.[index] ?? [], folder);
  });
  return () => {
    if (known) return;
    const bundles = folders.map((folder) => bundleFolder(folder));
    // Messages would not be printed a second time, and results must come from this run alone.
    const speaks = bundles.flat().some(({ path, bytes }) => /\.(stdout|stderr|spark)$/.test(path) && bytes.length > 0);
    if (!speaks) keep(bundles);
  };
}

export async function analyseWithLibraryPhases(
  run: TestRun,
  project: Project,
  request: AnalysisRequest,
): Promise<Analysis> {
  if (run.setting.store.folder === undefined) return analyse(run, project, request);
  const keep = await reuseLibraryPhases(run, project, request.commands.flat());
  const analysis = await analyse(run, project, request);
  keep();
  return analysis;
}

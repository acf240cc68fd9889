import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { generalProofSwitches, isExternallyBuilt, objectFolder, type Project } from '../../ada/project.js';
import { bundleFolder, unbundle, type Bundle } from '../../cache/folder-bundle.js';
import { digestOfJson } from '../../files/digest.js';
import { compileConfiguration } from '../../steps/shared-objects.js';
import { analyse, type Analysis, type AnalysisRequest } from '../../steps/analyse.js';
import type { TestRun } from '../../steps/test-run.js';
import { gnatprove, hasFileCache } from '../../toolchain/gnatprove.js';

const MAX_ANSWER_BYTES = 128 * 2 ** 20;
const NOT_FOR_PROVERS = /\.(ad[sb]|ada|gpr)$|^test(\..+)?\.(yaml|opt|out)$/;

interface Reuse {
  switches: string[];
  keep: (analysis: Analysis) => void;
}

/** The inputs that are not Ada, such as a prover's script or driver, or a theory. gnatprove does not watch them. */
function otherInputs({ setting: { client }, tree }: TestRun): unknown {
  const library = [...tree.files.values()].flatMap(({ label, file, isSource }) =>
    isSource ? [] : [[label, file] as const],
  );
  return [...client.files, ...library].flatMap(([name, { digest }]) =>
    NOT_FOR_PROVERS.test(name) ? [] : [[name, digest]],
  );
}

/**
 * gnatprove's cache of answers, so that only changed subprograms are proved again. gnatprove leaves the provers
 * out of its keys and keeps their crashes, so each run gets a private copy that is kept only if the run was sound.
 */
async function reuseAnswers(run: TestRun): Promise<Reuse> {
  const { store, toolchainKey, test, stage } = run.setting;
  const key = digestOfJson([toolchainKey, test.name, otherInputs(run)]);
  const folder = join(stage.roots[1], 'answers');
  mkdirSync(folder, { recursive: true });
  await store.fetchLatest('answers', key);
  unbundle((store.get('answers', key) as Bundle | undefined) ?? [], folder);
  return {
    switches: [`--memcached-server=file:${folder}`],
    keep: ({ unproved }) => {
      if (unproved.flat().every(({ outcome }) => outcome === 'answered'))
        store.putLatest('answers', key, bundleFolder(folder, MAX_ANSWER_BYTES));
    },
  };
}

/**
 * What gnatprove works out about the libraries before it proves anything. It is reused only when every library
 * file, every switch and the very path are the same, so that gnatprove would write the same files again.
 */
async function reuseLibraryPhases(run: TestRun, root: Project, switches: readonly string[]): Promise<Reuse> {
  const { store, toolchainKey, stage, client } = run.setting;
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
    otherInputs(run),
    separate.map((project) => compileConfiguration(run.tree, root, project)),
    [...files.values()].map(({ label, file }) => [label, file.digest]),
    [...client.files].flatMap(([path, { digest }]) =>
      clientFolders.some((folder) => join(client.home, path).startsWith(folder)) ? [[path, digest]] : [],
    ),
  ]);
  const folders = separate.map((project) => join(stage.locate(objectFolder(project)), 'gnatprove'));
  if (folders.length > 0) await store.fetch('phases', [key]);
  const known = store.get('phases', key) as Bundle[] | undefined;
  folders.forEach((folder, index) => {
    unbundle(known?.[index] ?? [], folder);
  });
  return {
    switches: [],
    keep: () => {
      if (known || folders.length === 0) return;
      const bundles = folders.map((folder) => bundleFolder(folder));
      // Messages would not be printed a second time, and results must come from this run alone.
      const speaks = bundles
        .flat()
        .some(({ path, bytes }) => /\.(stdout|stderr|spark)$/.test(path) && bytes.length > 0);
      if (!speaks) store.put('phases', key, bundles);
    },
  };
}

/** Analyses a project, redoing as little as is safe. Not for a run that reads or writes sessions. */
export async function analyseWithReuse(run: TestRun, project: Project, request: AnalysisRequest): Promise<Analysis> {
  if (run.setting.store.folder === undefined) return analyse(run, project, request);
  const switches = request.commands.flat();
  const { facts } = await run.setting.tools.require(gnatprove);
  const hasOwnCache = [...generalProofSwitches(project), ...switches].some((given) =>
    given.startsWith('--memcached-server'),
  );
  // gnatprove passes the folder on inside a prover's command line, with no quotes.
  const canNameFolder = !/[\s:'"]/.test(run.setting.stage.roots[1]);
  const reuses = [
    await reuseLibraryPhases(run, project, switches),
    ...(hasFileCache(facts) && !hasOwnCache && canNameFolder ? [await reuseAnswers(run)] : []),
  ];
  const commands = request.commands.map((command) => [...reuses.flatMap((reuse) => reuse.switches), ...command]);
  const analysis = await analyse(run, project, { ...request, commands });
  for (const reuse of reuses) reuse.keep(analysis);
  return analysis;
}

import { mkdirSync, utimesSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve } from 'node:path';
import {
  isExternallyBuilt,
  isProjectFile,
  libraryFolders,
  outputFolders,
  valuesLike,
  type Project,
} from '../ada/project.js';
import type { InputFile } from '../files/input-file.js';
import { commonFolder, isWithin } from '../files/paths.js';
import { writeFile } from '../files/write.js';
import { absoluteBases, redirectItems, redirectLiterals } from './absolute-paths.js';
import type { ClientFiles } from '../projects/client-files.js';
import { MOUNT_ROOT } from '../library/disk-view.js';
import { withoutSwitchesOf } from '../projects/file-switches.js';
import { WORKING_DIR } from '../projects/project-tree.js';
import type { SourceTree } from '../projects/source-tree.js';

/** Every source gets one time stamp, so that an object compiled in another stage is up to date in this one. */
const SOURCE_TIME_SECONDS = 1e9;
const UPWARDS = /(^|["=,/IL])\.\.($|["/\\])/;

/** A client and its libraries, copied to where tools can work without touching the user's files. */
export interface Stage {
  workDir: string;
  /** The folders that hold everything staged. */
  roots: [client: string, libraries: string];
  /** Where a path of the project tree was staged. */
  locate: (path: string) => string;
  /** The folders for `-aP`. */
  searchPath: string[];
  /** The variables that tools are given, and the same as `-X` switches. */
  scenario: Record<string, string>;
  scenarioArgs: string[];
}

export function stageRoots(folder: string): [client: string, libraries: string] {
  return [folder, `${folder}.libraries`];
}

function copiedProjects({ projects: { projects }, files }: SourceTree): Project[] {
  return projects.filter(({ path }) => files.get(path)?.inPlace !== true);
}

/** The folders outside the client that tools will read or write. */
function outsideFolders(tree: SourceTree, bases: readonly string[]): string[] {
  const staged = [...tree.files].flatMap(([path, { inPlace }]) => (inPlace ? [] : [dirname(path)]));
  const written = copiedProjects(tree).flatMap(outputFolders);
  return [...new Set([...staged, ...tree.sourceFolders, ...written, ...bases])].filter(
    (path) => !tree.projects.client.holds(path) && !isWithin(MOUNT_ROOT, path),
  );
}

/** Whether a project of the client reaches out of it by a relative path, and so must keep its surroundings. */
function reachesOut({ projects: { client, projects } }: SourceTree): boolean {
  return projects.some(
    (project) =>
      client.holds(project.path) &&
      // A path in a with clause is no attribute, and one from a variable or another project is not in the text.
      [project.file.bytes.toString('latin1'), ...valuesLike(project, /./)].some((text) => UPWARDS.test(text)),
  );
}

function write(path: string, content: string | Buffer, executable = false): void {
  writeFile(path, content, { mode: executable ? 0o755 : 0o644 });
  utimesSync(path, SOURCE_TIME_SECONDS, SOURCE_TIME_SECONDS);
}

/** `folder` and its neighbour for libraries must not exist yet. */
export function stage(folder: string, client: ClientFiles, tree: SourceTree | undefined): Stage {
  const roots = stageRoots(folder);
  const bases = tree ? absoluteBases(copiedProjects(tree)) : [];
  const outside = tree ? outsideFolders(tree, bases) : [];
  const nested =
    tree !== undefined &&
    outside.length > 0 &&
    (tree.crossesClient || reachesOut(tree) || bases.some((base) => isWithin(base, client.home)));
  const waypoints = (tree?.waypoints ?? []).filter((path) => !client.holds(path) && !isWithin(MOUNT_ROOT, path));
  const common = commonFolder([...(nested ? [client.home] : []), ...outside, ...waypoints]);
  const workDir = nested ? join(folder, relative(common, client.home)) : folder;
  const locate = (path: string): string => {
    if (client.holds(path)) return workDir + path.slice(client.home.length);
    if (isWithin(MOUNT_ROOT, path)) return roots[1] + path.slice(MOUNT_ROOT.length);
    return join(nested ? folder : join(roots[1], 'projects'), relative(common, path));
  };

  const isStaged = (path: string): boolean =>
    client.holds(path) || outside.includes(path) || tree?.files.get(path)?.inPlace === false;
  /** An absolute path in a project file or a variable would lead the tools back to the user's own folders. */
  const redirect = (written: string): string => {
    const [, path = '', tail = ''] = /^(.*?)(\/(?:\*\*\/?)?)?$/s.exec(written) ?? [];
    const target = resolve(path);
    return isAbsolute(path) && (isStaged(target) || isStaged(`${target}.gpr`)) ? locate(target) + tail : written;
  };
  const contentOf = (path: string, { bytes }: InputFile): Buffer => {
    if (!isProjectFile(path)) return bytes;
    const text = tree && tree.unswitched.length > 0 ? withoutSwitchesOf(tree.unswitched, bytes) : bytes;
    if (!text.includes('"/')) return text;
    const project = tree?.projects.projects.find((each) => each.path === resolve(client.home, path));
    return redirectLiterals(text, project, redirect);
  };

  mkdirSync(workDir, { recursive: true });
  for (const path of client.folders) mkdirSync(join(workDir, path), { recursive: true });
  for (const [path, file] of client.files) write(join(workDir, path), contentOf(path, file), file.executable);
  if (!tree) return { workDir, roots, locate, searchPath: [], scenario: {}, scenarioArgs: [] };

  const { libraries, searchPath, scenario, projects } = tree.projects;
  for (const path of new Set([...tree.sourceFolders, ...waypoints])) {
    if (libraries.view.hasFolder(path)) mkdirSync(locate(path), { recursive: true });
  }
  // The tools make no folder for a project that is built already.
  for (const path of copiedProjects(tree).filter(isExternallyBuilt).flatMap(libraryFolders))
    mkdirSync(locate(path), { recursive: true });
  for (const [path, { file, inPlace }] of tree.files)
    if (!inPlace) write(locate(path), contentOf(path, file), file.executable);
  for (const [path, { file }] of tree.bystanders) write(locate(path), file.bytes);
  const staged = Object.fromEntries(
    Object.entries(scenario).map(([name, value]) => [name, redirect(value).replaceAll(WORKING_DIR, workDir)]),
  );
  for (const project of projects) {
    for (const [name, value = ''] of project.externals) {
      const redirected = redirectItems(scenario[name] ?? value, project, redirect);
      if (redirected !== (scenario[name] ?? value)) staged[name] = redirected.replaceAll(WORKING_DIR, workDir);
    }
  }
  const projectFiles = [...tree.files].filter(([path]) => isProjectFile(path));
  return {
    workDir,
    roots,
    locate,
    searchPath: searchPath.flatMap((searched) => {
      const found = projectFiles.filter(([path]) => isWithin(searched, path));
      const copy = found.some(([, { inPlace }]) => !inPlace) ? [locate(searched)] : [];
      return found.some(([, { inPlace }]) => inPlace) ? [...copy, searched] : copy;
    }),
    scenario: staged,
    scenarioArgs: Object.entries(staged).map(([name, value]) => `-X${name}=${value}`),
  };
}

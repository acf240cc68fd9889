import { dirname, join, parse, relative } from 'node:path';
import { stringify } from 'yaml';
import { readInput } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { commonFolder, isWithin } from '../files/paths.js';
import { namesIn } from '../files/read.js';
import { baselineFrom, foreignSettingsIn, generalBaselineAmong, ownBaselineAmong, runKeys } from './expectations.js';
import type { FirstTest, Omission, Proposals } from './first-test.js';
import { canBeMain, traitsOf } from './program-traits.js';
import type { FoundProgram } from './programs.js';
import { isForeign, pathsMatching, soundsLikeTest, type RepositoryFiles } from './repository.js';
import type { FoundProject } from './survey.js';

/** A folder that is one test of another runner, such as e3-testsuite, and that has no project file. */
interface CaseFolder {
  /** Relative to the repository. */
  path: string;
  driver: string | undefined;
  runs: string[][];
  main: string | undefined;
  expected: string | undefined;
  /** The names of all else that it holds. */
  inputs: string[];
  /** It has a script, or conditions, which only its own runner understands. */
  hasOwnRules: boolean;
  /** The project of the folder around it, which may build it in some other scenario. */
  owner: FoundProject | undefined;
}

const NO_INPUT = /^(test\.yaml|readme.*|\..*)$/i;
const OWN_RULES = /^test\.(py|sh|cmd|opt)$/;

/** A folder that describes one test has one program. In any other, each is a test. */
function mainsAmong(folder: string, files: readonly string[]): (string | undefined)[] {
  const mains = files.filter((name) => name.endsWith('.adb') && canBeMain(readInput(join(folder, name))));
  const isOneTest = files.includes('test.yaml') || generalBaselineAmong(files) !== undefined;
  if (!isOneTest || mains.length === 1) return mains;
  return [mains.find((name) => /^(test|main)\.adb$/.test(name))];
}

function caseFolders(repository: RepositoryFiles, projects: readonly FoundProject[]): CaseFolder[] {
  const { root, folders } = repository;
  const built = new Set(projects.flatMap(({ sources }) => sources.map(({ origin }) => origin?.path)));
  const projectFolders = pathsMatching(repository, /\.gpr$/).map((path) => dirname(path));
  const described: string[] = [];
  return [...folders].flatMap(([path, files]) => {
    const isCandidate = files.includes('test.yaml') || soundsLikeTest(path);
    if (path === '' || !isCandidate || isForeign(repository, path)) return [];
    if (described.some((other) => isWithin(other, path)) || projectFolders.some((other) => isWithin(path, other)))
      return [];
    if (files.some((name) => built.has(join(root, path, name)))) return [];
    return mainsAmong(join(root, path), files).map((main) => {
      const expected = (main && ownBaselineAmong(files, parse(main).name)) ?? generalBaselineAmong(files);
      const inputs = namesIn(join(root, path)).filter((name) => name !== expected && !NO_INPUT.test(name));
      const isDescribed = files.includes('test.yaml') || expected !== undefined;
      if (isDescribed) described.push(path);
      const owner = isDescribed ? undefined : projects.find((found) => isWithin(dirname(found.path), path));
      const hasOwnRules = files.some((name) => OWN_RULES.test(name));
      return {
        path,
        ...foreignSettingsIn(join(root, path)),
        main,
        expected,
        inputs: inputs.sort(),
        hasOwnRules,
        owner,
      };
    });
  });
}

/** How a folder is run. */
interface Recipe {
  /** The file by which such a folder is known. */
  marker: string;
  /** The repository's program that it feeds, if it has none of its own. */
  reader?: FoundProgram;
  keys: object;
  /** Its driver takes no `cases`. */
  isAlone?: boolean;
}

function recipeFor(root: string, each: CaseFolder, reader: FoundProgram | undefined): Recipe | undefined {
  const { path, main, expected, inputs, runs, hasOwnRules } = each;
  if (hasOwnRules) return undefined;
  if (main !== undefined) {
    const { runsAunit, judgesItself } = traitsOf(root, readInput(join(root, path, main)), '', []);
    if (runsAunit && expected === undefined) return { marker: main, keys: { driver: 'aunit', main }, isAlone: true };
    const isByStatus = expected === undefined && judgesItself;
    return { marker: main, keys: { main, ...(isByStatus && { output: 'ignore' }), ...runKeys(runs) } };
  }
  const [input, ...others] = inputs;
  if (!reader || expected === undefined) return undefined;
  if (runs.length > 0) return { marker: expected, reader, keys: runKeys(runs) };
  if (input === undefined || others.length > 0) return undefined;
  return { marker: input, reader, keys: reader.readsInput ? { stdin: input } : { args: [input] } };
}

const topOf = (root: string, cases: readonly CaseFolder[]): string =>
  relative(root, commonFolder(cases.map(({ path }) => dirname(join(root, path)))));

function testOf(folder: string, { reader, keys }: Recipe, ownKeys: object): string {
  const program = reader && { project: relative(folder, reader.found.path), main: reader.main };
  return stringify({ driver: 'exec', ...program, ...keys, assertions: true, ...ownKeys });
}

/** One test whose `cases` are these folders, if a pattern finds them and no other. It also finds those added later. */
function sharedTest(
  repository: RepositoryFiles,
  group: string,
  recipe: Recipe,
  cases: readonly CaseFolder[],
): FirstTest | undefined {
  const top = topOf(repository.root, cases);
  const matched = [...repository.folders].filter(
    ([path, files]) => isWithin(top, path) && files.includes(recipe.marker),
  );
  const [{ expected, runs } = { expected: undefined, runs: [] }] = cases;
  // Another runner heads the output of each of several runs, so that baseline cannot be read where it is.
  if (recipe.isAlone || top === '' || isWithin(top, group) || matched.length !== cases.length || runs.length > 0)
    return undefined;
  const folder = join(group, `${top}-${parse(recipe.marker).name}`.replaceAll('/', '-'));
  const pattern = join(top, '**', recipe.marker);
  const ownKeys = { cases: relative(folder, pattern), expected: expected === 'test.out' ? undefined : expected };
  const what = recipe.reader ? `${recipe.reader.main} on ` : '';
  return {
    folder,
    files: { 'test.yaml': testOf(folder, recipe, ownKeys) },
    account: `runs ${what}each ${pattern}, ${cases.length} today`,
  };
}

function ownTest(root: string, group: string, recipe: Recipe, { path, expected, inputs, runs }: CaseFolder): FirstTest {
  const folder = join(group, path.replaceAll('/', '-'), recipe.reader ? '' : parse(recipe.marker).name);
  const ownKeys = recipe.reader
    ? { data: inputs.map((name) => relative(folder, join(path, name))) }
    : { sources: relative(folder, path) };
  const baseline = expected && join(path, expected);
  const account = recipe.reader ? `runs ${recipe.reader.main} on ${path}` : `runs ${join(path, recipe.marker)}`;
  return {
    folder,
    files: {
      'test.yaml': testOf(folder, recipe, ownKeys),
      ...(baseline && { 'test.out': baselineFrom(join(root, baseline), runs) }),
    },
    account: baseline ? `${account}; expects a copy of ${baseline}` : account,
  };
}

/** One line for all the folders of one driver, with the test that would run each of them. */
function omissionOf(root: string, group: string, cases: readonly CaseFolder[]): Omission {
  const [{ path, driver, inputs } = { path: '', driver: undefined, inputs: [] }] = cases;
  const top = topOf(root, cases);
  const marker = inputs.find((name) => cases.every((each) => each.inputs.includes(name))) ?? 'test.yaml';
  const folder = join(group, driver?.replaceAll(/\W+/g, '-') ?? 'theirs');
  return {
    subject: cases.length === 1 ? path : `${cases.length} test folders under ${top || '.'}`,
    reason: `only ${driver === undefined ? 'another runner' : `another runner's driver "${driver}"`} knows what passes there`,
    next:
      `Write ${folder}/test.yaml with "driver: script", "cases: ${relative(folder, join(top, '**', marker))}" ` +
      'and a command that judges one folder.',
  };
}

/**
 * Tests under `group` for the folders that hold a program, or the input and the expected output of the repository's one
 * program that reads any. That program is then `fed`.
 */
export function folderTests(
  repository: RepositoryFiles,
  group: string,
  projects: readonly FoundProject[],
  programs: readonly FoundProgram[],
): Proposals & { fed: FoundProgram | undefined } {
  const { root } = repository;
  const readers = programs.filter(
    ({ readsInput, takesArguments, runsAunit }) => !runsAunit && (readsInput || takesArguments),
  );
  const reader = readers.length === 1 ? readers[0] : undefined;
  const alike = new Map<string, [Recipe, CaseFolder[]]>();
  const unknown = new Map<string | undefined, CaseFolder[]>();
  const all = caseFolders(repository, projects);
  for (const each of all.filter(({ owner }) => !owner)) {
    const recipe = recipeFor(root, each, reader);
    if (!recipe) remember(unknown, each.driver, () => []).push(each);
    else {
      const kind = JSON.stringify([recipe.marker, recipe.keys, each.expected, each.path.split('/', 1)]);
      remember(alike, kind, (): [Recipe, CaseFolder[]] => [recipe, []])[1].push(each);
    }
  }
  const groups = [...alike.values()];
  return {
    tests: groups.flatMap(
      ([recipe, cases]) =>
        sharedTest(repository, group, recipe, cases) ?? cases.map((each) => ownTest(root, group, recipe, each)),
    ),
    omissions: [
      ...[...unknown.values()].map((cases) => omissionOf(root, group, cases)),
      ...all.flatMap(({ path, main = '', owner }) =>
        owner
          ? {
              subject: join(path, main),
              reason: `${owner.path} does not build it by default`,
              next: 'Add a test with the "scenario" that does.',
            }
          : [],
      ),
    ],
    fed: groups.some(([recipe]) => recipe.reader) ? reader : undefined,
  };
}

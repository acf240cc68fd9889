import { basename, dirname, join, relative } from 'node:path';
import { stringify } from 'yaml';
import { objectFolder } from '../ada/project.js';
import { sourceText, tokenize } from '../ada/tokens.js';
import { testProgramsOf } from '../alire/test-list.js';
import { remember } from '../files/memo.js';
import { isWithin } from '../files/paths.js';
import { listFolder, namesIn } from '../files/read.js';
import { baselineFrom, foreignSettingsIn, generalBaselineAmong, ownBaselineAmong, runKeys } from './expectations.js';
import type { FirstTest, Omission, Proposals } from './first-test.js';
import type { FoundProgram } from './programs.js';
import { soundsLikeTest } from './repository.js';
import type { FoundProject } from './survey.js';
import { uniqueNames } from './unique-names.js';

/** The file beside the project that holds a program's expected output. */
function expectedFileOf(program: FoundProgram, all: readonly FoundProgram[]): string | undefined {
  const { folder } = program.found.project;
  const { files } = listFolder(folder);
  const rivals = all.filter(({ isLarge, found }) => !isLarge && found.project.folder === folder);
  const isAlone = rivals.length === 1 && rivals[0] === program;
  const name = ownBaselineAmong(files, program.stem) ?? (isAlone ? generalBaselineAmong(files) : undefined);
  return name && join(folder, name);
}

/** What lies beside the project and is named at the start of an argument or of a string in the sources. */
function dataPaths({ project, sources }: FoundProject, runs: readonly string[][], testsFolder: string): string[] {
  const strings = sources.flatMap(({ bytes }) =>
    tokenize(sourceText(bytes)).flatMap(({ kind, value }) => (kind === 'string' ? [value] : [])),
  );
  const named = new Set([...runs.flat(), ...strings].map((text) => text.replace(/^\.\//, '').split('/', 1)[0]));
  const notData = [testsFolder, objectFolder(project), ...sources.map(({ origin }) => origin?.path ?? '')];
  return namesIn(project.folder)
    .filter((name) => named.has(name) && !/^(test\.(yaml|opt|out)|node_modules|\.git|alire|config)$/.test(name))
    .map((name) => join(project.folder, name))
    .filter((path) => !notData.some((other) => isWithin(path, other)))
    .sort();
}

/** Why a program for which nobody has said what to expect is unlikely to run by itself. */
function obstacleTo(program: FoundProgram): Omit<Omission, 'subject'> | undefined {
  const giveArguments = { reason: 'it takes arguments', next: 'Add a test that gives it "args".' };
  if (program.needsArguments) return giveArguments;
  if (program.runsAunit || soundsLikeTest(program.stem)) return undefined;
  if (program.neverEnds)
    return { reason: 'it never ends', next: 'A test with "driver: script" can start and stop it.' };
  if (program.readsInput) return { reason: 'it reads its standard input', next: 'Add a test that gives it "stdin".' };
  return program.takesArguments ? giveArguments : undefined;
}

/** How a program is judged: the keys, and the words for the user. */
function judgementOf(
  program: FoundProgram,
  expected: string | undefined,
): [keys: { driver: string; output?: string; mask?: string[] }, remark: string] {
  const byStatus = { driver: 'exec', output: 'ignore' };
  if (program.runsAunit) return [{ driver: 'aunit' }, 'an AUnit suite'];
  if (expected !== undefined) return [{ driver: 'exec' }, `expects a copy of ${expected}`];
  if (program.isTest && program.judgesItself) return [byStatus, 'judged by its exit status'];
  // Its verdict is in what it prints, so only its timings may be passed over.
  const varies = program.isBenchmark || program.varies;
  if (varies && (program.printsVerdict || (program.isTest && !program.isBenchmark)))
    return [
      { driver: 'exec', mask: [' *[0-9]*\\.[0-9]+'] },
      'fails until its output is accepted; decimal numbers in it may vary',
    ];
  if (varies) return [byStatus, 'judged by its exit status alone, as its output varies'];
  return [{ driver: 'exec' }, 'fails on any output until that is accepted'];
}

/** A test under `group` for each of the programs that can run by itself. */
export function programTests(root: string, group: string, all: readonly FoundProgram[]): Proposals {
  const omissions: Omission[] = [];
  const chosen = all.flatMap((program) => {
    const { runs } = foreignSettingsIn(program.found.project.folder);
    const expected = program.runsAunit ? undefined : expectedFileOf(program, all);
    const obstacle = expected === undefined && runs.length === 0 ? obstacleTo(program) : undefined;
    if (obstacle) omissions.push({ subject: `${program.main} of ${program.found.path}`, ...obstacle });
    return obstacle ? [] : [{ ...program, runs, expected }];
  });
  const names = uniqueNames(chosen, ({ found: { path }, stem }) => [
    stem,
    basename(dirname(path)),
    `${path.slice(0, -'.gpr'.length)}-${stem}`,
  ]);
  const dataByProject = new Map<FoundProject, string[]>();
  const tests = [...names].map(([program, name]) => {
    const { found, main, isLarge, runs, expected } = program;
    const folder = join(group, name);
    const fromTest = (path: string): string => relative(join(root, folder), path);
    const data = remember(dataByProject, found, () => dataPaths(found, runs, join(root, group))).map(fromTest);
    const [{ driver, ...judgement }, remark] = judgementOf(program, expected && relative(root, expected));
    const settings = {
      driver,
      project: fromTest(found.project.path),
      main,
      // Checks would distort what a benchmark measures.
      assertions: !program.isBenchmark || driver === 'aunit',
      ...judgement,
      ...(isLarge && { large: true }),
      ...(data.length > 0 && { data }),
      ...runKeys(runs),
    };
    return {
      folder,
      files: { 'test.yaml': stringify(settings), ...(expected && { 'test.out': baselineFrom(expected, runs) }) },
      account: [`runs ${main} of ${found.path}`, remark, ...(isLarge ? ['large: runs with --disc=large'] : [])].join(
        '; ',
      ),
    };
  });
  return { tests, omissions };
}

/** One folder for each project of `alr test`, which gives a test for each of its programs. */
export function listingTests(root: string, group: string, projects: readonly FoundProject[]): Proposals {
  const countOf = ({ crate }: FoundProject): number => (crate ? testProgramsOf(crate).length : 0);
  const names = uniqueNames(
    projects.filter((found) => countOf(found) > 0),
    ({ path }) => [basename(path, '.gpr'), path.slice(0, -'.gpr'.length)],
  );
  const tests = [...names].map(([found, name]): FirstTest => {
    const folder = join(group, name);
    const fromTest = (path: string): string => relative(join(root, folder), path);
    const data = dataPaths(found, [], join(root, group)).map(fromTest);
    const settings = { driver: 'exec', project: fromTest(found.project.path), assertions: true, output: 'ignore' };
    return {
      folder,
      files: { 'test.yaml': stringify({ ...settings, ...(data.length > 0 && { data }) }) },
      account: `runs each program of ${found.path} as "alr test" does, ${countOf(found)} today`,
    };
  });
  const omissions = projects
    .filter((found) => !names.has(found))
    .map(({ path }) => ({
      subject: path,
      reason: 'its src holds no test program yet',
      next: 'Write one, and add a test that names the project.',
    }));
  return { tests, omissions };
}

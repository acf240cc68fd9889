import { readFileSync } from 'node:fs';
import { basename, dirname, join, parse, relative } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod';
import { objectFolder } from '../../../ada/project.js';
import { sourceText, tokenize } from '../../../ada/tokens.js';
import { TestError } from '../../../errors.js';
import { remember } from '../../../files/memo.js';
import { isWithin } from '../../../files/paths.js';
import { listFolder, namesIn, readIfPresent } from '../../../files/read.js';
import { readTestYaml } from '../../../suite/test-yaml.js';
import type { TestFiles } from '../draft.js';
import type { FoundProject } from './survey.js';
import { uniqueNames } from './unique-names.js';

/** Such programs run for long, or print timings that no baseline can hold. */
const MEASURES = /bench|perf(?!ect|orm(?!ance))|speed|stress|fuzz/i;

interface Program {
  found: FoundProject;
  main: string;
  stem: string;
  isLarge: boolean;
}

export interface FirstTest {
  /** Relative to the repository. */
  folder: string;
  files: TestFiles;
  /** What it runs, for the user. */
  account: string;
}

const foreignArgs = z.object({
  args: z.array(z.string()).optional(),
  args_matrix: z.array(z.array(z.string())).optional(),
});

/** The arguments of each run, from the test.yaml that another runner keeps beside the project. */
function argumentLists(folder: string): string[][] {
  const bytes = readIfPresent(join(folder, 'test.yaml'));
  try {
    const { args, args_matrix: matrix } = foreignArgs.safeParse(bytes && readTestYaml(bytes, '').fields).data ?? {};
    return matrix ?? (args ? [args] : []);
  } catch (error) {
    if (error instanceof TestError) return [];
    throw error;
  }
}

/** Gives the file of `folder` that holds a program's expected output. `programs` are all that are built there. */
function expectedFiles(folder: string, programs: readonly Program[]): (program: Program) => string | undefined {
  const files = new Set(listFolder(folder).files);
  const rivals = programs.filter(({ isLarge }) => !isLarge);
  const general = [...files].filter((name) => /^(test\.out|expected(?!.*\.ad[sb]$).*)$/i.test(name));
  return (program) => {
    const own = [`${program.stem}.expected`, `${program.stem}.out`].find((name) => files.has(name));
    const name = own ?? (rivals.length === 1 && rivals[0] === program && general.length === 1 ? general[0] : undefined);
    return name && join(folder, name);
  };
}

/** A runner that makes several runs heads each one's output with its arguments, which the program does not print. */
function baselineFrom(path: string, runs: readonly string[][]): Buffer {
  const headings = runs.map((args) => `[${args.join(' ')}]`);
  const lines = readFileSync(path, 'latin1').split('\n');
  return Buffer.from(lines.filter((line) => !headings.includes(line.trimEnd())).join('\n'), 'latin1');
}

/** What lies beside the project and is named at the start of an argument or of a string in the sources. */
function dataPaths({ project, sources }: FoundProject, runs: readonly string[][], testsFolder: string): string[] {
  const strings = sources.flatMap(({ bytes }) =>
    tokenize(sourceText(bytes)).flatMap(({ kind, value }) => (kind === 'string' ? [value] : [])),
  );
  const named = new Set([...runs.flat(), ...strings].map((text) => text.replace(/^\.\//, '').split('/', 1)[0]));
  const notData = [testsFolder, objectFolder(project), ...sources.map(({ origin }) => origin?.path ?? '')];
  return namesIn(project.folder)
    .filter((name) => named.has(name) && !/^(test\.(yaml|opt|out)|node_modules|\.git)$/.test(name))
    .map((name) => join(project.folder, name))
    .filter((path) => !notData.some((other) => isWithin(path, other)))
    .sort();
}

/** An `exec` test under `group` for each main of the projects. */
export function programTests(root: string, group: string, projects: readonly FoundProject[]): FirstTest[] {
  const programs = projects.flatMap((found) =>
    found.mains.map((main): Program => ({ found, main, stem: parse(main).name, isLarge: MEASURES.test(main) })),
  );
  const names = uniqueNames(programs, ({ found: { path }, stem }) => [
    stem,
    basename(dirname(path)),
    `${path.slice(0, -'.gpr'.length)}-${stem}`,
  ]);
  const byFolder = new Map<string, Program[]>();
  for (const program of programs) remember(byFolder, program.found.project.folder, () => []).push(program);
  const besideProject = new Map(
    [...byFolder].map(([folder, own]) => [
      folder,
      { runs: argumentLists(folder), expectedOf: expectedFiles(folder, own) },
    ]),
  );
  const dataByProject = new Map<FoundProject, string[]>();
  return [...names].map(([program, name]) => {
    const { found, main, isLarge } = program;
    const folder = join(group, name);
    const fromTest = (path: string): string => relative(join(root, folder), path);
    const { runs = [], expectedOf } = besideProject.get(found.project.folder) ?? {};
    const data = remember(dataByProject, found, () => dataPaths(found, runs, join(root, group))).map(fromTest);
    const expected = expectedOf?.(program);
    const settings = {
      driver: 'exec',
      project: fromTest(found.project.path),
      main,
      ...(isLarge && { large: true }),
      ...(data.length > 0 && { data }),
      ...(runs.length > 1 ? { runs: runs.map((args) => ({ args })) } : { args: runs[0] }),
    };
    const remarks = [
      ...(expected === undefined ? [] : [`expects a copy of ${relative(root, expected)}`]),
      ...(isLarge ? ['large: runs with --disc=large'] : []),
    ];
    return {
      folder,
      files: { 'test.yaml': stringify(settings), ...(expected && { 'test.out': baselineFrom(expected, runs) }) },
      account: [`runs ${main} of ${found.path}`, ...remarks].join('; '),
    };
  });
}

import { basename, parse } from 'node:path';
import { listingProjectOf } from '../alire/test-list.js';
import type { Omission } from './first-test.js';
import { canBeMain, traitsOf, type ProgramTraits } from './program-traits.js';
import { soundsLikeTest } from './repository.js';
import type { FoundProject } from './survey.js';

/** Such programs run for long. */
const MEASURES = /bench|perf(?!ect|orm(?!ance))|speed/i;
const STRAINS = /stress|fuzz/i;

/** A main of one of the repository's projects. */
export interface FoundProgram extends Partial<ProgramTraits> {
  found: FoundProject;
  main: string;
  stem: string;
  isLarge: boolean;
  isBenchmark: boolean;
  /** Its name or its place says that it is a test. */
  isTest: boolean;
}

/** Whether it is a project of `alr test`, each of whose programs is a test. */
export function isListingProject({ crate, project }: FoundProject): boolean {
  return crate !== undefined && listingProjectOf(crate) === project.path;
}

export function findPrograms(
  root: string,
  projects: readonly FoundProject[],
): { programs: FoundProgram[]; omissions: Omission[] } {
  const programs: FoundProgram[] = [];
  const omissions: Omission[] = [];
  for (const found of projects.filter((each) => !isListingProject(each))) {
    for (const main of found.mains) {
      const stem = parse(main).name;
      const names = [basename(main), `${basename(main)}.adb`].map((name) => name.toLowerCase());
      const [source] = found.units.flatMap(({ name, files }) =>
        [...files].flatMap(([file, input]) => (names.includes(file.toLowerCase()) ? [{ name, input }] : [])),
      );
      const omit = (reason: string, next: string): number =>
        omissions.push({ subject: `${main || 'a main'} of ${found.path}`, reason, next });
      const isTest =
        soundsLikeTest(found.path) || soundsLikeTest(source?.input.origin?.path.slice(root.length) ?? main);
      const program = {
        found,
        main,
        stem,
        isTest,
        isBenchmark: MEASURES.test(main),
        isLarge: MEASURES.test(main) || STRAINS.test(main),
      };
      if (source && canBeMain(source.input))
        programs.push({ ...program, ...traitsOf(root, source.input, source.name, found.units) });
      else if (source) omit('it is no main procedure', 'Take it out of Main.');
      else if (/\.(c|cc|cpp)$/.test(main)) programs.push(program);
      else omit('the project has no such source', 'If it is generated, add a test for it.');
    }
  }
  return { programs, omissions };
}

import { readFileSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { isRuntimeSource, readAli } from '../ada/ali.js';
import { projectClosure } from '../ada/project.js';
import { TestError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import type { Ending } from '../process/run-process.js';
import { collectSourceTree, type Widening } from '../projects/source-tree.js';
import type { TestRun } from './test-run.js';

const MISSED_FILE = /^.*(not found|no such file|can(not|'t) (find|open)|does not exist).*$/gim;
const MISSED_SYMBOL = /undefined (reference|symbol)/;

/** Ends this attempt at the test, and asks for another, if the wider tree has anything that this one lacks. */
function retryIfWider(run: TestRun, { whole, missed }: Widening): void {
  const { projects, files, widening } = run.tree;
  const wider = collectSourceTree(projects, {
    whole: whole || widening.whole,
    missed: [...widening.missed, ...missed],
  });
  if (wider.files.size === files.size) return;
  run.widerTree = wider;
  throw new TestError('The build needs more files than were staged.');
}

/** A tool that misses a file or a symbol which the user's tree has was given too little: that is no fault of the code. */
export function widenForMissed(run: TestRun, ending: Ending): void {
  const { stage } = run.setting;
  const output = ending.output.toString();
  const words = (output.match(MISSED_FILE) ?? []).flatMap((line) => line.split(/[\s"'`:,]+/));
  const missed = [...new Set(words)].flatMap((word) => {
    if (stage.roots.every((root) => !isWithin(root, word))) return word || [];
    return run.tree.projects.projects.map(({ folder }) => relative(stage.locate(folder), word));
  });
  const isLeftOut = (name: string): boolean => run.tree.leavesOut(name.toLowerCase());
  const whole = MISSED_SYMBOL.test(output) || missed.some(isLeftOut);
  if (whole || missed.length > 0) retryIfWider(run, { whole, missed });
  const { unmet } = run.setting.libraries;
  if (missed.length === 0 || unmet.length === 0) return;
  throw new TestError(
    `A file is missing, and Alire could not get ${unmet.join(', ')}. Mend that, and run "alr update" in the crate.`,
  );
}

/** The compiler's own record is the last word on what a build read. All of it must be in the key. */
export function refuseUnhashedSources(run: TestRun, alis: readonly string[], roots = run.tree.projects.roots): void {
  const [unseen] = projectClosure(roots).flatMap(({ missing }) => missing);
  if (unseen !== undefined) {
    throw new TestError(
      `The tools found ${unseen} where nx-ada does not look, so a change to it would go unnoticed. Put its folder in GPR_PROJECT_PATH.`,
    );
  }
  const { client } = run.setting;
  const hashed = new Set([...client.files.keys(), ...run.tree.files.keys()].map((path) => basename(path)));
  for (const ali of alis.filter((file) => !basename(file).startsWith('b__'))) {
    const gap = readAli(readFileSync(ali, 'utf8')).dependencies.find((path) => {
      const source = basename(path);
      return !hashed.has(source) && !isRuntimeSource(source) && !run.generated.has(source) && !/\.tmp$/i.test(source);
    });
    if (gap) {
      retryIfWider(run, { whole: true, missed: [] });
      throw new TestError(
        `The compiler read ${gap}, which belongs to no project of the test, so a change to it would go unnoticed. ` +
          'Put its folder in Source_Dirs.',
      );
    }
  }
}

/** The same for other languages, from the rules that the compiler writes for make. The system's headers are left out. */
export function refuseUnhashedHeaders(
  { setting: { stage, libraries }, tree }: TestRun,
  rules: readonly string[],
): void {
  for (const file of rules) {
    const gap = (readFileSync(file, 'utf8').match(/(?:\\ |[^\s\\])+/g) ?? [])
      .map((word) => resolve(dirname(file), word.replaceAll('\\ ', ' ')))
      .filter((path) => isWithin(libraries.workspace.root, path) && stage.roots.every((root) => !isWithin(root, path)))
      .find((path) => !tree.files.has(path) && !tree.projects.client.at(path));
    if (gap) {
      throw new TestError(
        `The compiler read ${gap}, which no project of the test leads to, so a change to it would go unnoticed. ` +
          'Name its folder with -I in the project.',
      );
    }
  }
}

import { readFileSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { readAli } from '../ada/ali.js';
import { projectClosure } from '../ada/project.js';
import { TestError } from '../errors.js';
import { isWithin } from '../files/paths.js';
import type { Ending } from '../process/run-process.js';
import { collectSourceTree } from '../projects/source-tree.js';
import type { TestRun } from './test-run.js';

const MISSED_FILE = /^.*(not found|no such file|can(not|'t) (find|open)|does not exist).*$/gim;
const MISSED_SYMBOL = /undefined (reference|symbol)/;

/** Ends this attempt at the test, and asks for another, if the wider tree has anything that this one lacks. */
function retryIfWider(run: TestRun, whole: boolean, missed: readonly string[]): void {
  const { projects, files, widening } = run.tree;
  const asked = { ...widening, whole: whole || widening.whole, missed: [...widening.missed, ...missed] };
  const wider = collectSourceTree(projects, asked);
  if (wider.files.size === files.size) return;
  const gained = [...wider.files].flatMap(([path, { file }]) => (files.has(path) ? [] : (file.origin?.path ?? [])));
  run.widerTree = { ...wider, widening: { ...asked, gained: [...widening.gained, ...gained] } };
  throw new TestError('The build needs more files than were staged.');
}

/** What a widened tree has gained is staged, and yet not in the key. A new file beside it might be staged too. */
export function observeWidening({ setting: { tree, observed, libraries } }: TestRun): void {
  if (!tree || tree.widening.gained.length === 0) return;
  const { gained } = tree.widening;
  for (const path of gained) observed.addFile(resolve(path));
  const folders = [...tree.sourceFolders.map((path) => libraries.view.realPath(path)), ...gained.map(dirname)];
  for (const folder of new Set(folders)) observed.addListing(resolve(folder));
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
  if (whole || missed.length > 0) retryIfWider(run, whole, missed);
  if (MISSED_SYMBOL.test(output)) run.tree.widening.wasInVain = true;
  const { unmet } = run.setting.libraries;
  if (missed.length === 0 || unmet.length === 0) return;
  throw new TestError(
    `A file is missing, and Alire could not get ${unmet.join(', ')}. Mend that, and run "alr update" in the crate.`,
  );
}

/** A source that is staged only because a project names it is not in the key, so the compiler may not have read it. */
export function refuseUnhashedSources(run: TestRun, alis: readonly string[], roots = run.tree.projects.roots): void {
  const [unseen] = projectClosure(roots).flatMap(({ missing }) => missing);
  if (unseen !== undefined) {
    throw new TestError(
      `The tools found ${unseen} where nx-ada does not look, so a change to it would go unnoticed. Put its folder in GPR_PROJECT_PATH.`,
    );
  }
  const bystanders = new Set([...run.tree.bystanders.keys()].map((path) => basename(path)));
  for (const path of [...run.setting.client.files.keys(), ...run.tree.files.keys()]) bystanders.delete(basename(path));
  const read = (bystanders.size > 0 ? alis : [])
    .flatMap((ali) => readAli(readFileSync(ali, 'utf8')).dependencies)
    .filter((path) => bystanders.has(basename(path)));
  if (read.length === 0) return;
  retryIfWider(run, true, read);
  throw new TestError(`The compiler read ${read[0] ?? ''}, which is no source of a project. Make it one.`);
}

import { join } from 'node:path';
import { attribute, projectClosure } from '../ada/project.js';
import { TestError, TestFailure } from '../errors.js';
import { remember } from '../files/memo.js';
import { readIfPresent } from '../files/read.js';
import { remove } from '../files/write.js';
import { buildProject, rootProject } from '../steps/build-project.js';
import type { TestRun } from '../steps/test-run.js';
import { linesOf, locateText, textOf, type Choice, type Code, type Line } from './code.js';
import { OBJECT_FOLDER } from './needs.js';
import { looksUsable } from './sources.js';

const MAX_ERRORS_SHOWN = 10;
/** Undoes a library's -gnatp, which only a later switch can. */
const CHECKS_ON = ['-cargs:Ada', '-gnat-p', '-gargs'];
/** GNAT names no line when a renaming with no type trips it: 12 over an unconstrained result, 14 a class-wide one. */
const RENAMING_FAULT = /GNAT BUG DETECTED|^system\.ads:1:\d+: /m;

/** A with clause for each unit of test.yaml, and a use clause for each that can have one. */
export function contextClauses(run: TestRun, units: readonly string[]): Code {
  return units.map((unit, index) => {
    const [bare, used] = [`with ${unit};`, `with ${unit}; use ${unit};`].map((text) => ({
      text,
      key: ['with', index],
      written: unit,
    }));
    return { oneOf: (looksUsable(run, unit) ? [used, bare] : [bare, used]) as Code[] };
  });
}

export function linksSharedLibrary(run: TestRun): boolean {
  return projectClosure([rootProject(run)]).some((project) =>
    attribute(project, 'library_kind').some((kind) => /^(relocatable|dynamic)$/i.test(kind)),
  );
}

interface CompileError {
  line: Line;
  message: string;
}

function errorsIn(output: string, main: string, lines: readonly Line[]): CompileError[] {
  const pattern = new RegExp(`^${main}\\.adb:(\\d+):\\d+: (?!warning|info|\\(style)(?:error: )?(.*)`, 'gm');
  const located = [...output.matchAll(pattern)].flatMap(([, number, message = '']) => {
    const line = lines[Number(number) - 1];
    return line ? [{ line, message }] : [];
  });
  if (located.length > 0 || !RENAMING_FAULT.test(output)) return located;
  const suspects = lines.filter(({ text, choice }) => choice && /\w renames /.test(text));
  return suspects.map((line) => ({ line, message: 'the compiler cannot name this result' }));
}

function describe(run: TestRun, errors: readonly CompileError[]): string {
  const own = errors.filter(({ line }) => line.from);
  const messages = (own.length > 0 ? own : errors)
    .slice(0, MAX_ERRORS_SHOWN)
    .map(({ line: { from, text }, message }) => {
      const { yaml } = run.setting.test;
      if (!from) return `${yaml.label}: ${message}, in the generated line: ${text.trim()}`;
      return `${locateText(yaml, from.key, from.written)}: ${from.key.join('.')}: ${message}, in: ${from.written.trim()}`;
    });
  return [...new Set(messages)].join('\n');
}

export interface BuiltMain {
  path: string;
  lines: Line[];
}

/** Generates and builds the main procedure `main`, settling its choices. */
export async function buildMain(run: TestRun, main: string, code: Code, args: string[] = []): Promise<BuiltMain> {
  const picks = new Map<Choice, number>();
  /** If no form of a choice compiles, the errors of the likeliest are the ones to show. */
  const firstErrors = new Map<Choice, CompileError[]>();
  const hasAnotherForm = (choice: Choice): boolean => (picks.get(choice) ?? 0) + 1 < choice.oneOf.length;
  const messages = join(run.workDir, OBJECT_FOLDER, `${main}.adb.stderr`);
  for (;;) {
    const lines = linesOf(code, picks);
    run.generate(`${main}.adb`, textOf(lines));
    // gprbuild goes by time stamps, which cannot tell two versions written within a second apart.
    [messages, ...['ali', 'o', 'bexch'].map((kind) => join(run.workDir, OBJECT_FOLDER, `${main}.${kind}`))].forEach(
      remove,
    );
    try {
      await buildProject(run, rootProject(run), { args: [...CHECKS_ON, ...args] });
      return { path: join(run.workDir, OBJECT_FOLDER, main), lines };
    } catch (failure) {
      const errors = errorsIn(readIfPresent(messages)?.toString() ?? '', main, lines);
      if (!(failure instanceof TestFailure) || errors.length === 0) throw failure;
      const choices = new Set(errors.map(({ line }) => line.choice));
      const shown = [...choices].flatMap((choice) => {
        const own = errors.filter(({ line }) => line.choice === choice);
        return choice ? remember(firstErrors, choice, () => own) : own;
      });
      const open = [...choices].filter((choice) => choice !== undefined).filter(hasAnotherForm);
      if (open.length === 0) throw new TestError(describe(run, shown));
      run.addToLog('Those errors may come from how the main was generated, so it is written in another way.');
      for (const choice of open) picks.set(choice, (picks.get(choice) ?? 0) + 1);
    }
  }
}

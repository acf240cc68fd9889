import { join } from 'node:path';
import { attribute, projectClosure } from '../ada/project.js';
import { TestError, TestFailure } from '../errors.js';
import { readIfPresent } from '../files/read.js';
import { remove } from '../files/write.js';
import { buildProject, rootProject } from '../steps/build-project.js';
import type { TestRun } from '../steps/test-run.js';
import { linesOf, locateText, textOf, type Choice, type Code, type Line } from './code.js';
import { OBJECT_FOLDER } from './needs.js';
import { looksUsable } from './sources.js';

const MAX_ERRORS_SHOWN = 10;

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
  return [
    ...output.matchAll(new RegExp(`^${main}\\.adb:(\\d+):\\d+: (?!warning|info|\\(style)(?:error: )?(.*)`, 'gm')),
  ].flatMap(([, number, message = '']) => {
    const line = lines[Number(number) - 1];
    return line ? [{ line, message }] : [];
  });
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

/** Generates and builds the main procedure `main`, settling its choices. Returns the path of the program. */
export async function buildMain(run: TestRun, main: string, code: Code, args: string[] = []): Promise<string> {
  const picks = new Map<Choice, number>();
  /** If no form of a choice compiles, the errors of the likeliest are the ones to show. */
  const firstErrors = new Map<Choice | undefined, CompileError[]>();
  const messages = join(run.workDir, OBJECT_FOLDER, `${main}.adb.stderr`);
  for (;;) {
    const lines = linesOf(code, picks);
    run.generate(`${main}.adb`, textOf(lines));
    // gprbuild goes by time stamps, which cannot tell two versions written within a second apart.
    [messages, ...['ali', 'o', 'bexch'].map((kind) => join(run.workDir, OBJECT_FOLDER, `${main}.${kind}`))].forEach(
      remove,
    );
    try {
      await buildProject(run, rootProject(run), { args });
      return join(run.workDir, OBJECT_FOLDER, main);
    } catch (failure) {
      const errors = errorsIn(readIfPresent(messages)?.toString() ?? '', main, lines);
      if (!(failure instanceof TestFailure) || errors.length === 0) throw failure;
      const choices = new Set(errors.map(({ line }) => line.choice));
      for (const choice of choices) {
        if (!choice || !firstErrors.has(choice))
          firstErrors.set(
            choice,
            errors.filter(({ line }) => line.choice === choice),
          );
      }
      const open = [...choices].filter(
        (choice) => choice && (picks.get(choice) ?? 0) + 1 < choice.oneOf.length,
      ) as Choice[];
      if (open.length === 0)
        throw new TestError(
          describe(
            run,
            [...choices].flatMap((choice) => firstErrors.get(choice) ?? []),
          ),
        );
      for (const choice of open) picks.set(choice, (picks.get(choice) ?? 0) + 1);
    }
  }
}

import { join } from 'node:path';
import { TestError, TestFailure } from '../errors.js';
import { remember } from '../files/memo.js';
import { readIfPresent } from '../files/read.js';
import { remove } from '../files/write.js';
import { buildProject, compileProject, rootProject } from '../steps/build-project.js';
import type { TestRun } from '../steps/test-run.js';
import type { KeyPath } from '../suite/validate.js';
import { CHECKS_ON, policyArgs, pragmaArgs, UNSET_READS_FAIL } from './assertions.js';
import { linesOf, locateText, codeText, type Choice, type Code, type Line } from './code.js';
import { OBJECT_FOLDER } from './needs.js';
import { lendShippedObjects } from './shipped.js';
import { looksUsable, stagedSources } from './sources.js';

const MAX_ERRORS_SHOWN = 10;
/** In the log, after a failed build that says nothing about the code under test. */
const ANOTHER_TRY = 'Those errors may come from how the main was generated, so it is written in another way.';
/** A renaming with no type can trip GNAT: 12 over an unconstrained result, 14 a class-wide one. So can an entry call. */
const COMPILER_FAULT = /GNAT BUG DETECTED|^system\.ads:1:\d+: /m;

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
  if (located.length > 0 || !COMPILER_FAULT.test(output)) return located;
  // It stops at the first, and may name no line.
  const named = lines[Number(new RegExp(`detected (?:at|around) ${main}\\.adb:(\\d+)`).exec(output)?.[1]) - 1];
  const suspects = lines.filter((line) => line === named || (line.choice && /\w renames /.test(line.text)));
  return suspects.map((line) => ({ line, message: 'the compiler crashes on this' }));
}

/** The generated main does not compile. Each fault is in the user's text at `key`, or else in ours. */
export class UncompiledMain extends TestError {
  readonly faults: { key?: KeyPath; message: string }[];

  constructor(run: TestRun, errors: readonly CompileError[]) {
    super(describe(run, errors));
    this.faults = errors.map(({ line, message }) => ({ key: line.from?.key, message }));
  }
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

/** gprbuild goes by time stamps, which cannot tell apart two versions written within a second. */
function forget(run: TestRun, main: string): void {
  for (const kind of ['adb.stderr', 'ali', 'o', 'bexch']) remove(join(run.workDir, OBJECT_FOLDER, `${main}.${kind}`));
}

function messagesOf(run: TestRun, main: string): string {
  return readIfPresent(join(run.workDir, OBJECT_FOLDER, `${main}.adb.stderr`))?.toString() ?? '';
}

/** Writes the main and compiles it, until each choice has a form that compiles. */
async function settle(run: TestRun, main: string, code: Code, compile: () => Promise<unknown>): Promise<Line[]> {
  const picks = new Map<Choice, number>();
  /** If no form of a choice compiles, the errors of the likeliest are the ones to show. */
  const firstErrors = new Map<Choice, CompileError[]>();
  const hasAnotherForm = (choice: Choice): boolean => (picks.get(choice) ?? 0) + 1 < choice.oneOf.length;
  for (;;) {
    const lines = linesOf(code, picks);
    run.generate(`${main}.adb`, codeText(lines));
    forget(run, main);
    try {
      await compile();
      return lines;
    } catch (failure) {
      const printed = messagesOf(run, main);
      const errors = errorsIn(printed, main, lines);
      // A crash of the compiler is an ERROR elsewhere, but here another form may avoid it.
      const mayBeTheForm = failure instanceof TestFailure || COMPILER_FAULT.test(printed);
      if (!mayBeTheForm || errors.length === 0) throw failure;
      const choices = new Set(errors.map(({ line }) => line.choice));
      const shown = [...choices].flatMap((choice) => {
        const own = errors.filter(({ line }) => line.choice === choice);
        return choice ? remember(firstErrors, choice, () => own) : own;
      });
      const open = [...choices].filter((choice) => choice !== undefined).filter(hasAnotherForm);
      if (open.length === 0) throw new UncompiledMain(run, shown);
      run.addToLog(ANOTHER_TRY);
      delete run.findings.failedBuild;
      for (const choice of open) picks.set(choice, (picks.get(choice) ?? 0) + 1);
    }
  }
}

/** The runs whose libraries do not compile with the checks for unset variables. */
const unchecked = new WeakSet<TestRun>();

async function compileAll(run: TestRun, main: string, args: readonly string[]): Promise<void> {
  const inlines = stagedSources(run).some(({ tokens }) => tokens.some(({ value }) => value === 'inline_always'));
  const pragmas = [...(inlines ? pragmaArgs('nx_harness.adc') : []), ...policyArgs(run)];
  const build = (more: string[]): Promise<unknown> =>
    buildProject(run, rootProject(run), { args: [...CHECKS_ON, ...more, ...pragmas, ...args] });
  if (!unchecked.has(run)) {
    const keep = pragmas.length > 0 ? undefined : await lendShippedObjects(run);
    try {
      await build(UNSET_READS_FAIL);
      return keep?.();
    } catch (failure) {
      // The checks crash GNAT 12 on some quantified expressions, and break some restrictions.
      const isRefused = run.findings.failedBuild !== undefined || COMPILER_FAULT.test(String(failure));
      if (!isRefused || / error: |GNAT BUG/.test(messagesOf(run, main))) throw failure;
      run.addToLog('Those errors may come from the checks for unset variables, so they are left out.');
      delete run.findings.failedBuild;
      unchecked.add(run);
    }
  }
  await build([]);
  run.note('Reads of unset variables were not looked for, because the code does not compile with those checks.');
}

/** Generates and builds the main procedure `main`. */
export async function buildMain(run: TestRun, main: string, code: Code, args: string[] = []): Promise<BuiltMain> {
  const root = rootProject(run);
  const build = (): Promise<void> => compileAll(run, main, args);
  const path = join(run.workDir, OBJECT_FOLDER, main);
  if (!run.instrumenter) return { path, lines: await settle(run, main, code, build) };
  // Instrumentation may move the lines by which errors are traced.
  const lines = await settle(run, main, code, () =>
    compileProject(run, root, { args: ['-u', `${main}.adb`], sharing: 'none' }),
  );
  forget(run, main);
  await build();
  return { path, lines };
}

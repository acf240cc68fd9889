import { readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { objectFolder, projectClosure } from '../../../ada/project.js';
import { TestError } from '../../../errors.js';
import { namesIn, readIfPresent } from '../../../files/read.js';
import { CHECKS_ON, policyArgs } from '../../../harness/assertions.js';
import { stagedSources } from '../../../harness/sources.js';
import { configurationArgs, projectArgs, rootProject, searchPathArgs } from '../../../steps/build-project.js';
import type { TestRun } from '../../../steps/test-run.js';
import { gnat } from '../../../toolchain/gnat.js';
import { callBlock } from '../operations/call-code.js';
import { inputsOf, outputOf, type Callable } from '../operations/callables.js';
import { CALLING } from '../symbolic/execute.js';
import { readConstants } from './object-file.js';
import { CompiledCode, type Subprogram, type UnitDumps } from './subprograms.js';

const UNIT = 'nx_callers';
const SUBFOLDER = 'nx_dumps';
const NUMBER = 'Long_Long_Long_Integer';
/** Where `char` is signed, two types of different sign go by the name Character. */
const SWITCHES = [
  '-O0',
  '-funsigned-char',
  '-fno-instrument-functions',
  '-fdump-tree-ssa-asmname-uid',
  '-fdump-tree-original-raw',
];

/** GCC describes no type that a unit uses only inside loops, so the predefined ones are all named here. */
const PREDEFINED = [
  ...['Short_Short_Integer', 'Short_Integer', 'Integer', 'Natural', 'Positive', 'Long_Integer', 'Long_Long_Integer'],
  ...['Character', 'Wide_Character'],
  ...[8, 16, 32, 64, 128].flatMap((bits) => [`Interfaces.Unsigned_${bits}`, `Interfaces.Integer_${bits}`]),
];

/** A package with a function of integers for each callable, so that the compiler settles what each call means. */
function callersOf(callables: readonly Callable[], context: Iterable<string>): { spec: string[]; body: string[] } {
  const names = (callable: Callable): string[] => inputsOf(callable).map((_, position) => `Nx_In_${position}`);
  const profile = (callable: Callable, index: number): string => {
    const inputs = names(callable).join(', ');
    return `function Call_${index} ${inputs && `(${inputs} : ${NUMBER})`} return ${NUMBER}`;
  };
  const predefined = `procedure Types (${PREDEFINED.map((type, index) => `T${index} : ${type}`).join('; ')})`;
  const body = (callable: Callable, index: number): string[] => {
    const inputs = inputsOf(callable).map(({ type }, position) => `${type.text}'Val (Nx_In_${position})`);
    const finish = (output: string): string => `return ${outputOf(callable).text}'Pos (${output});`;
    return [`${profile(callable, index)} is begin`, ...callBlock(callable, inputs, finish, `${CALLING};`), 'end;'];
  };
  return {
    spec: [
      'with Interfaces;',
      `package ${UNIT} is`,
      `${predefined};`,
      ...callables.map((callable, index) => `${profile(callable, index)};`),
      'end;',
    ],
    body: [
      'pragma Warnings (Off);',
      ...context,
      `package body ${UNIT} is`,
      `${predefined} is begin null; end;`,
      `procedure ${CALLING} with Import, Convention => C;`,
      ...callables.flatMap(body),
      'end;',
    ],
  };
}

function dumpsIn(folder: string, readsConstants: boolean): UnitDumps[] {
  const dumps = (ending: RegExp): Map<string, string> =>
    new Map(namesIn(folder).flatMap((name) => (ending.test(name) ? [[name.replace(ending, ''), name]] : [])));
  const read = (file?: string): string => (file ? readFileSync(join(folder, file), 'latin1') : '');
  const types = dumps(/\.\d+t\.original$/);
  return [...dumps(/\.\d+t\.ssa$/)].map(([source, ssa]) => {
    const object = readsConstants ? readIfPresent(join(folder, `${parse(source).name}.o`)) : undefined;
    return { ssa: read(ssa), types: read(types.get(source)), constants: readConstants(object ?? Buffer.alloc(0)) };
  });
}

/** Compiles the packages once more, with their projects' own switches, and reads what GCC made of them. */
export async function compileCallers(
  run: TestRun,
  callables: readonly Callable[],
  context: Iterable<string>,
): Promise<Map<Callable, Subprogram>> {
  const { tools, stage, cores } = run.setting;
  const { path } = await tools.require(gnat);
  const root = rootProject(run);
  const { spec, body } = callersOf(callables, context);
  run.generate(`${UNIT}.ads`, `${spec.join('\n')}\n`);
  run.generate(`${UNIT}.adb`, `${body.join('\n')}\n`);
  // Not through buildProject, whose objects may be shared or instrumented. The harness's build has checked the sources.
  const { exitCode } = await run.exec(
    path,
    [
      ...['-q', '-p', '-c', `-j${cores}`, `--subdirs=${SUBFOLDER}`],
      ...(await configurationArgs(run, root)),
      ...[...searchPathArgs(run), ...projectArgs(run, root), ...stage.scenarioArgs],
      ...[`${UNIT}.adb`, ...CHECKS_ON, ...policyArgs(run), '-cargs:Ada', ...SWITCHES],
    ],
    { anyStatus: true },
  );
  if (exitCode !== 0) throw new TestError("The packages could not be compiled for GCC's dumps. See the log.");
  const folders = new Set(projectClosure([root]).map((project) => stage.locate(objectFolder(project))));
  // The dumps do not show where the order of bytes is reversed.
  const isNativeOrder = !stagedSources(run).some(({ tokens }) =>
    tokens.some(({ value }) => value.endsWith('storage_order')),
  );
  const code = new CompiledCode([...folders].flatMap((folder) => dumpsIn(join(folder, SUBFOLDER), isNativeOrder)));
  return new Map(
    callables.map((callable, index) => {
      const caller = code.find(`${UNIT}__call_${index}`);
      if (!caller)
        throw new TestError(`GCC's dump has no call of ${callable.subprogram}. Use "oracle: run" with this compiler.`);
      return [callable, caller];
    }),
  );
}

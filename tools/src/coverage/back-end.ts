import { basename } from 'node:path';
import type { Project } from '../ada/project.js';
import { TestError } from '../errors.js';
import { runProcess, succeeded, type Command, type Ending, type Environment } from '../process/run-process.js';
import type { BuildOptions } from '../steps/test-run.js';
import type { MeasuredFile } from './library-files.js';
import type { Coverage } from './model.js';

export interface Build {
  root: Project;
  options: BuildOptions;
  read: MeasuredFile[];
  replaced: MeasuredFile[];
}

export type BackEndFindings = Pick<Coverage, 'files' | 'builds' | 'sids'>;

/** One way to measure one test. */
export interface BackEnd {
  /** Adds what instrumented programs and their builds need. */
  environment(base: Environment): Environment;
  build(build: Build): Promise<Ending>;
  /** Whether the last build measures anything, so that its programs must write a trace. */
  readonly isInstrumented: boolean;
  /** Takes in what programs have written since the last call, and tells whether there was any. */
  harvest(): Promise<boolean>;
  /** What the harvested traces cover. */
  covered(): Promise<BackEndFindings>;
  /** Lists all that a library has to cover. It runs none of its code, and fails if a unit does not compile. */
  census(build: Build): Promise<BackEndFindings>;
}

/** Runs a tool for its answer. Its failure says nothing about the code under test, so it is an ERROR. */
export async function consult(command: Command): Promise<string> {
  const ending = await runProcess(command);
  const output = ending.output.toString();
  if (succeeded(ending)) return output;
  const said = output.split('\n').filter((line) => line !== '' && !line.startsWith('{'));
  throw new TestError(
    `${basename(command.program)} ${command.args[0] ?? ''} failed: ${ending.stopped ?? said.slice(-10).join('\n')}`,
  );
}

import type { TestRun } from '../steps/test-run.js';
import type { Code } from './code.js';
import type { HarnessProgram } from './harness.js';
import { contextClauses } from './main-program.js';
import type { HarnessSettings } from './needs.js';

export const CASE_MAIN = 'nx_case';

/** One case as `nx-ada case` shows and writes it. */
export interface ExportedCase {
  /** For the terminal. */
  description: string;
  /** A main procedure named Nx_Case. */
  main: Code;
}

/** A main that runs one case with no harness. Its statements may name Ada.Text_IO. */
export function standAloneMain(run: TestRun, settings: HarnessSettings, program: HarnessProgram): Code {
  return [
    'with Ada.Text_IO;',
    contextClauses(run, settings.with),
    program.context ?? [],
    '',
    'procedure Nx_Case is',
    { text: settings.declare.replaceAll(/^(?=.)/gm, '   '), key: ['declare'] },
    program.declarations ?? [],
    'begin',
    program.statements,
    'end Nx_Case;',
  ];
}

// Carries the first pass over the workspace to Nx's graph, and from there to the start of the run.

import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readJsonIfSound } from '../../files/read.js';
import { writeAtomically } from '../../files/write.js';
import type { Environment } from '../../process/run-process.js';
import type { Survey } from '../../run/run-plan.js';
import type { RunOptions } from '../../suite/run-options.js';
import { loadWorkspace, type Workspace } from '../../suite/workspace.js';
import { conditionsOf, readWorkspace, type FirstPass } from './first-pass.js';
import { readInvocation } from '../invocation.js';
import { ownCommandLine } from '../terminal.js';

/** Names the file that `giveHeadStart` writes. */
export const HEAD_START_VARIABLE = 'NX_ADA_HEAD_START';

let early: FirstPass['early'];

/** A command that has started Nx makes the first pass itself, while Nx loads. */
export async function giveHeadStart(file: string, root: string, env: Environment, options: RunOptions): Promise<void> {
  // After a failure the plugin tries for itself, and Nx reports what is wrong.
  const pass = await readWorkspace(loadWorkspace(root), env, options).catch(() => null);
  writeAtomically(file, JSON.stringify(pass));
}

async function givenPass(file: string): Promise<FirstPass | null | undefined> {
  while (existsSync(dirname(file)) && !existsSync(file)) await sleep(5);
  return readJsonIfSound(file) as FirstPass | null | undefined;
}

/** Where Nx runs the plugin for one command, and that command runs tasks, its options. */
function comingOptions(root: string): RunOptions | undefined {
  const argv = ownCommandLine();
  try {
    return argv && /^(run|run-many|affected)$/.test(argv[2] ?? '')
      ? readInvocation(argv, process.env, root)
      : undefined;
  } catch {
    // The start of the run reports it.
    return undefined;
  }
}

export async function inferProjects(root: string): Promise<FirstPass['projects']> {
  const file = process.env[HEAD_START_VARIABLE];
  const given = file ? await givenPass(file) : undefined;
  const pass = given ?? (await readWorkspace(loadWorkspace(root), process.env, comingOptions(root)));
  ({ early } = pass);
  return pass.projects;
}

/** The survey of the first pass, if it was made for this run. It is given once: tasks may then change files. */
export function takeEarlySurvey(workspace: Workspace, options: RunOptions): Survey | undefined {
  const made = early;
  early = undefined;
  process.env[HEAD_START_VARIABLE] = '';
  return made && made.conditions === conditionsOf(workspace, options, process.env) ? made.survey : undefined;
}

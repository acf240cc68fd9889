import { delimiter, join } from 'node:path';
import { inputOf, type InputFile } from '../files/input-file.js';
import type { Environment } from '../process/run-process.js';
import type { Workspace } from '../suite/workspace.js';
import { Toolbox } from '../toolchain/toolbox.js';
import { alireFor, answerFor } from './answers.js';
import type { AlireAnswer } from './ask.js';
import { hasPreparations, isCrate, LOCK_FILES, MANIFEST, withPinnedCrates, type Crate } from './manifest.js';
import { testListOf } from './test-list.js';

/** What a build finds in one crate, or in several that know nothing of each other. */
export interface CrateEnvironment {
  /** Whole, as `launcherEnvironment` gives it. */
  env: Environment;
  /** Files that a build must find in place of what the disk has, by path. */
  generated: ReadonlyMap<string, InputFile>;
}

/** Where two crates differ, the first decides, but a search path has the folders of both. */
function joinVariables(answers: readonly AlireAnswer[]): Environment {
  const variables: Environment = {};
  for (const [name, value] of answers.flatMap((answer) => Object.entries(answer.variables))) {
    const earlier = variables[name];
    if (earlier === undefined) variables[name] = value;
    else if (name.endsWith('PATH'))
      variables[name] = [...new Set([earlier, value].flatMap((list) => list.split(delimiter)))].join(delimiter);
  }
  return variables;
}

/** With no `answers`, as where Alire is absent, the configuration is the one on disk. */
export function crateEnvironment(
  crates: readonly Crate[],
  answers: readonly AlireAnswer[],
  base: Environment,
): CrateEnvironment {
  const texts = [
    ...answers.toReversed().flatMap(({ generated }) => Object.entries(generated)),
    ...crates.flatMap(testListOf),
  ];
  return {
    env: { ...base, ...joinVariables(answers) },
    generated: new Map(texts.map(([path, text]) => [path, inputOf(Buffer.from(text, 'latin1'))])),
  };
}

/** `env` as the crate at the top of the workspace changes it, for a tool that runs outside any test. */
export async function topCrateEnvironment(workspace: Workspace, env: Environment): Promise<Environment> {
  const { root } = workspace;
  const asker = { root, env, relearn: false, which: new Toolbox(env).which };
  const alr = isCrate(root) ? alireFor(workspace, asker) : undefined;
  return alr === undefined ? env : { ...env, ...(await answerFor(alr, withPinnedCrates(root), asker)).variables };
}

/** The paths, with `*` and `**`, at which a change may change what Alire makes of a crate. */
export function watchedIn(crate: Crate): string[] {
  return (hasPreparations(crate) ? ['**/*'] : [MANIFEST, ...LOCK_FILES]).map((name) => join(crate.folder, name));
}

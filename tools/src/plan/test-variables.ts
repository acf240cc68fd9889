import type { Environment } from '../process/run-process.js';
import type { DeclaredEnvironment } from '../toolchain/environment.js';
import { variablesNamedIn } from '../toolchain/named-variables.js';
import type { InputFile } from '../files/input-file.js';
import type { Tool } from '../toolchain/toolbox.js';
import type { Inputs } from './inputs.js';

/** A test's environment, and those of its variables that its files name. The key has the others through its tools and projects. */
export function variablesOf(
  inputs: Inputs,
  tools: readonly Tool[],
  declared: DeclaredEnvironment,
): { env: Environment; named: Environment } {
  const { client, tree } = inputs;
  const sources: InputFile[] = [...client.files.values()];
  for (const { file, isSource } of tree?.files.values() ?? []) if (isSource) sources.push(file);
  const named = declared.named(sources.flatMap(variablesNamedIn));
  const env = { ...declared.base, ...named };
  for (const { variables } of tools) Object.assign(env, variables);
  for (const { externals } of tree?.projects.projects ?? [])
    for (const name of externals.keys()) env[name] = declared.whole[name];
  return { env, named };
}

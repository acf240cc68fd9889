import type { Environment } from '../process/run-process.js';
import type { DeclaredEnvironment } from '../toolchain/environment.js';
import { variablesNamedIn } from '../toolchain/named-variables.js';
import type { InputFile } from '../files/input-file.js';
import type { Tool } from '../toolchain/toolbox.js';
import { withheldVariableError } from '../steps/test-processes.js';
import type { Inputs } from './inputs.js';

const SCRIPT_NAME = /\.(sh|bash|py|pl|rb|[cm]?js)$/;

/** A script reads all its variables at once, so the keeper cannot see it ask. To name one is to ask for it. */
function refuseWithheldFromScripts({ client }: Inputs, declared: DeclaredEnvironment, env: Environment): void {
  for (const [path, file] of client.files) {
    const withheld = variablesNamedIn(file).find((name) => declared.isLoose(name) && declared.withholds(name, env));
    if (withheld !== undefined && (SCRIPT_NAME.test(path) || file.bytes.toString('latin1', 0, 2) === '#!'))
      throw withheldVariableError(withheld);
  }
}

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
  refuseWithheldFromScripts(inputs, declared, env);
  return { env, named };
}

import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { UsageError } from '../errors.js';
import { digestOf, digestOfJson } from '../files/digest.js';
import { isFolder, namesIn, readIfPresent } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { shellLine } from '../process/quote.js';
import type { Environment } from '../process/run-process.js';
import { environmentBehind, FIXED_LOCALE, LOADER_VARIABLES } from '../process/variables.js';
import type { Workspace } from '../suite/workspace.js';

/** The variables that change what the compiler, the linker or a prover does. */
export const TOOL_VARIABLES: readonly string[] = [
  'ADA_INCLUDE_PATH',
  'ADA_OBJECTS_PATH',
  'ADA_PROJECT_PATH',
  'COMPILER_PATH',
  'CPATH',
  'CPLUS_INCLUDE_PATH',
  'C_INCLUDE_PATH',
  'GCC_EXEC_PREFIX',
  'GNAT_INIT_SCALARS',
  'GNAT_STACK_LIMIT',
  'GNSA_ROOT',
  'GPR_CONFIG',
  'GPR_PROJECT_PATH',
  'GPR_PROJECT_PATH_FILE',
  'GPR_RUNTIME_PATH',
  ...LOADER_VARIABLES,
  'LIBRARY_PATH',
  'SOURCE_DATE_EPOCH',
  'WHY3DATA',
  'WHY3DEBUG',
  'WHY3LIB',
  'WHY3LOADPATH',
];

/** Those that name files which the tools read, each with the files that count if it names a folder. */
const NAMED_FILES: Partial<Record<string, (folder: string) => string[]>> = {
  GPR_CONFIG: (folder) => namesIn(folder).filter((name) => name.endsWith('.cgpr')),
  WHY3LOADPATH: (folder) => filesUnder(folder).filter((path) => /\.(mlw|why)$/.test(path)),
  GPR_PROJECT_PATH_FILE: () => [],
};

const SECRET = /TOKEN|SECRET|PASSW(OR)?D|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|JWT|_(PAT|AUTH)$/i;
/** GitLab puts the job's token in CI_REPOSITORY_URL. */
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@/;
// Staged SPARKlib trees always have the installed shape, and output is compared, so it must not be coloured.
const NOT_FOR_TOOLS = /^(NX_.*|SPARKLIB_INSTALLED|FORCE_COLOR|NODE_V8_COVERAGE)$/;

/** Whether a variable is kept from tools and tests, unless workspace.json lists it. */
export function isWithheld(name: string, value = ''): boolean {
  return SECRET.test(name) || URL_WITH_PASSWORD.test(value) || NOT_FOR_TOOLS.test(name);
}

/** The environment that tools and tests get: the caller's, without secrets, in a fixed locale and time zone. */
export function toolEnvironment(workspace: Workspace, base: Environment): Environment {
  const passed = Object.entries(base).filter(
    ([name, value]) => workspace.env.includes(name) || !isWithheld(name, value),
  );
  return { ...Object.fromEntries(passed), ...FIXED_LOCALE };
}

/**
 * The environment that the launcher sets up. Asking once puts the tools behind it in the cache key,
 * and spares each process the launcher's start-up.
 */
export async function launcherEnvironment(workspace: Workspace, env: Environment): Promise<Environment> {
  const [program, ...args] = workspace.launcher;
  if (program === undefined) return env;
  const answer = await environmentBehind({ program, args, cwd: workspace.root, env });
  if (answer.env) return answer.env;
  throw new UsageError(
    `workspace.json: launcher: ${shellLine(workspace.launcher)} could not run a command:\n${answer.printed}`,
  );
}

/** A variable's value without the paths that differ between checkouts and users. */
export function portableValue(value: string, workspace: Workspace): string {
  return value.replaceAll(workspace.root, '<workspace>').replaceAll(`${homedir()}/`, '~/');
}

/** What a key holds of a variable that is set. A relative path leads into the test's own files, which it has already. */
export function variableDigest(name: string, value: string, workspace: Workspace): string {
  const filesOf = NAMED_FILES[name];
  if (!filesOf) return digestOf(portableValue(value, workspace));
  const content = (path: string): string => digestOf(readIfPresent(path) ?? '');
  return digestOfJson(
    value.split(delimiter).map((path) => {
      if (!isAbsolute(path)) return path;
      return isFolder(path)
        ? filesOf(path)
            .sort()
            .map((file) => [file, content(join(path, file))])
        : content(path);
    }),
  );
}

import { homedir } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { UsageError } from '../errors.js';
import { digestOf, digestOfJson } from '../files/digest.js';
import { remember } from '../files/memo.js';
import { isFolder, namesIn, readIfPresent } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { shellLine } from '../process/quote.js';
import type { Environment } from '../process/run-process.js';
import { environmentBehind, FIXED_LOCALE, LOADER_VARIABLES } from '../process/variables.js';
import type { Workspace } from '../suite/workspace.js';

/** The variables that change what the compiler, the linker, a prover or Python does. */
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
  'GPR_TOOL',
  ...LOADER_VARIABLES,
  'LIBRARY_PATH',
  'PYTHONHOME',
  'PYTHONPATH',
  'SOURCE_DATE_EPOCH',
  'WHY3DATA',
  'WHY3DEBUG',
  'WHY3LIB',
  'WHY3LOADPATH',
];
/** Those by which version managers choose the release behind a shim. */
const SHIM_VARIABLE = /^(ASDF|MISE)_(\w+_VERSION|DATA_DIR)$/;

/** Those that name files which the tools read, each with the files that count if it names a folder. */
const NAMED_FILES: Partial<Record<string, (folder: string) => string[]>> = {
  GPR_CONFIG: (folder) => namesIn(folder).filter((name) => name.endsWith('.cgpr')),
  WHY3LOADPATH: (folder) => filesUnder(folder).filter((path) => /\.(mlw|why)$/.test(path)),
  GPR_PROJECT_PATH_FILE: () => [],
};

/** Every process gets these. They differ from user to user, so they count only where a test names them or asks for them. */
const FOR_ALL = ['PATH', 'HOME', 'USER', 'LOGNAME'];
/** We set these for each process, or a shell does. */
const NOT_THE_CALLERS = /^(TMPDIR|PWD|OLDPWD|SHLVL|_)$/;
// Staged SPARKlib trees always have the installed shape, and output is compared, so it must not be coloured.
const NOT_FOR_TOOLS = /^(NX_.*|SPARKLIB_INSTALLED|FORCE_COLOR|NODE_V8_COVERAGE)$/;

const SECRET =
  /TOKEN|SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|WEBHOOK|JWT|(API|ACCESS|PRIVATE)_?KEY|(^|_)AUTH(_|$)|_(PAT|PASS|PWD|KEY|DSN)$/i;
/** GitLab puts the job's token in CI_REPOSITORY_URL. */
const URL_WITH_PASSWORD = /:\/\/[^/\s:@]*:[^/\s@]+@/;

/** Whether a variable is kept from a test even though one of its sources names it. */
export function isGuarded(name: string, value = ''): boolean {
  return SECRET.test(name) || URL_WITH_PASSWORD.test(value) || NOT_FOR_TOOLS.test(name);
}

/** Which of the caller's variables tools and tests get. They see no other, so secrets stay out whatever they are called. */
export class DeclaredEnvironment {
  /** What every process gets. */
  readonly base: Environment;
  /** Those of `base` that are in every key. */
  readonly keyed: Environment;
  /** What a project's `external` may read. */
  readonly whole: Environment;
  private readonly digests = new Map<string, string>();

  /** `launched` is the caller's environment as a launcher or Alire has changed it. */
  constructor(
    private readonly workspace: Workspace,
    caller: Environment,
    launched: Environment = caller,
  ) {
    const isListed = (name: string): boolean => workspace.env.includes(name);
    const usable = Object.entries(launched).filter(
      ([name]) => isListed(name) || !(NOT_FOR_TOOLS.test(name) || NOT_THE_CALLERS.test(name)),
    );
    const isDeclared = ([name, value]: [string, string | undefined]): boolean =>
      isListed(name) ||
      TOOL_VARIABLES.includes(name) ||
      SHIM_VARIABLE.test(name) ||
      (value !== caller[name] && !FOR_ALL.includes(name));
    this.keyed = {
      ...FIXED_LOCALE,
      ...Object.fromEntries(usable.filter(isDeclared).sort(([a], [b]) => (a < b ? -1 : 1))),
    };
    const forAll = Object.fromEntries([...FOR_ALL, 'TMPDIR'].map((name) => [name, launched[name]]));
    this.base = { ...forAll, ...this.keyed };
    this.whole = { ...Object.fromEntries(usable), ...this.base };
  }

  /** Those of these names that the caller has set, and that naming is enough for. */
  named(names: Iterable<string>): Environment {
    const given: Environment = {};
    for (const name of names) {
      const value = Object.hasOwn(this.whole, name) ? this.whole[name] : undefined;
      if (value !== undefined && !NOT_THE_CALLERS.test(name) && !isGuarded(name, value)) given[name] = value;
    }
    return given;
  }

  /** Whether a program that gets `given` would find nothing under a name that the caller has set. */
  withholds(name: string, given: Environment): boolean {
    return Object.hasOwn(this.whole, name) && this.whole[name] !== undefined && given[name] === undefined;
  }

  /** Whether what a test finds under this name follows the caller's value, or would, while no key has it. */
  isLoose(name: string): boolean {
    return !(name in this.keyed || name === 'PATH' || NOT_THE_CALLERS.test(name) || NOT_FOR_TOOLS.test(name));
  }

  /** What a key holds of a variable. */
  digestOf(name: string, value: string): string {
    return remember(this.digests, `${name}=${value}`, () => variableDigest(name, value, this.workspace));
  }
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

/** A relative path leads into the test's own files, which the key has already. */
function variableDigest(name: string, value: string, workspace: Workspace): string {
  const filesOf = NAMED_FILES[name];
  // npm puts a folder on PATH for each folder above the workspace, whether it is there or not.
  const text = name === 'PATH' ? [...new Set(value.split(delimiter))].filter(isFolder).join(delimiter) : value;
  if (!filesOf) return digestOf(portableValue(text, workspace));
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

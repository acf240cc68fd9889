/** What a workflow is written from. Every text in it is safe, unquoted, in YAML and in a shell. */
export interface Pipeline {
  shards: number;
  /** The default branch. */
  branch: string;
  /** The workspace's path within the repository: '' at the top, else ending with a slash. */
  prefix: string;
  cacheServer: string | undefined;
  /** Variables that every job gets. */
  env: Record<string, string>;
  /** The container that every job runs in, as root. */
  image: string;
  /** The shell commands that install the Ada tools. They keep what they fetch in `TOOLCHAIN`. */
  installTools: string[];
  /** Changes with those commands. */
  toolchainKey: string;
  /** GitLab's stage for all jobs. It is any text. */
  stage: string;
  /** A folder that they leave programs in, and that must be put on PATH. */
  toolFolder: string | undefined;
  installPackages: string;
  /** Where our commands are, relative to the workspace. */
  bin: string;
}

/** The plain folder that carries results and proofs, relative to the workspace. Git ignores it. */
export const STORE = '.nx/ada/store';
export const TOOLCHAIN = '.nx/ada/toolchain';
export const DURATIONS = 'nx-ada-durations.json';

/** Without recorded times, the shards get equal numbers of tests. */
export const ENSURE_DURATIONS = `test -f ${DURATIONS} || echo '{"tests":[]}' > ${DURATIONS}`;

/** Left where git sees it, the file would count as a change, and select every test. */
export const hideDurations = (folder: string): string => `mkdir -p .nx/ada && mv "${folder}/${DURATIONS}" .nx/ada/`;

export const RUN_TESTS = `run-tests --disc=large --with-libraries -E --durations=.nx/ada/${DURATIONS}`;

/** Lines for a place in a template that is already indented by `spaces`. */
export function indented(spaces: number, lines: readonly (string | false | undefined)[]): string {
  return lines.flatMap((line) => (line ? line.split('\n') : [])).join(`\n${' '.repeat(spaces)}`);
}

export function variableLines(env: Record<string, string>): string[] {
  return Object.entries(env).map(([name, value]) => `${name}: '${value}'`);
}

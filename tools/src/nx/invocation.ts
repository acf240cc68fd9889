import { resolve } from 'node:path';
import { DRIVERS } from '../drivers/table.js';
import { UsageError } from '../errors.js';
import type { Environment } from '../process/run-process.js';
import { coverageOptions, defaultRunOptions, type CoverageOptions, type RunOptions } from '../suite/run-options.js';

/** Carries a run's options from our own commands. Unlike flags, Nx does not hash it. */
export const OPTIONS_VARIABLE = 'NX_ADA_OPTIONS';

/** The values that a command line gives to a flag, in kebab or camel case. A bare flag has the value 'true'. */
export function flagValues(argv: readonly string[], name: string, takesValue = true): string[] {
  const spellings = [`--${name}`, `--${name.replaceAll(/-(\w)/g, (_, letter: string) => letter.toUpperCase())}`];
  return argv.flatMap((argument, index) => {
    const [flag = '', ...value] = argument.split('=');
    if (!spellings.includes(flag)) return [];
    if (value.length > 0) return [value.join('=')];
    const next = argv[index + 1];
    return [takesValue && next !== undefined && !next.startsWith('-') ? next : 'true'];
  });
}

function positive(value: string | undefined, what: string): number | undefined {
  if (value === undefined || value === '' || value === '0') return undefined;
  if (!(Number(value) > 0)) throw new UsageError(`${what}: expected a number above 0, but found "${value}".`);
  return Number(value);
}

/** How to measure coverage: as given, or else as the environment says. */
export function readCoverage(given: { level?: string; backend?: string }, env: Environment): CoverageOptions {
  return coverageOptions(
    given.level ?? (env.NX_ADA_COVERAGE_LEVEL || undefined),
    given.backend ?? (env.NX_ADA_COVERAGE_BACKEND || undefined),
  );
}

/** Reads the options of a run from Nx's command line, and from the variables that stand in for its flags. */
export function readInvocation(argv: readonly string[], env: Environment, workspaceRoot: string): RunOptions {
  const given = env[OPTIONS_VARIABLE];
  if (given) return JSON.parse(given) as RunOptions;
  const setting = (name: string): string | undefined =>
    flagValues(argv, name).at(-1) ?? (env[`NX_ADA_${name.toUpperCase().replaceAll('-', '_')}`] || undefined);
  const isOn = (name: string): boolean => flagValues(argv, name, false).at(-1) === 'true';
  const listed = (name: string): string[] | undefined =>
    setting(name)
      ?.split(',')
      .map((item) => item.trim())
      .filter(Boolean);
  const defaults = defaultRunOptions();
  const source = setting('sparklib-source');
  const parallel = flagValues(argv, 'parallel').findLast((value) => /^\d+$/.test(value));
  const flags = DRIVERS.flatMap((driver) => driver.flags ?? []).map(
    ({ name, value }) => [name, flagValues(argv, name, value !== undefined)] as const,
  );
  return {
    ...defaults,
    // Whoever asks for a test's sessions wants them, however large it is.
    discriminants: [
      ...(listed('disc') ?? []),
      ...(argv.some((argument) => /(^|[:=,])update-session$/.test(argument)) ? ['large'] : []),
    ],
    sparklibSource: source === undefined ? undefined : source === 'true' || resolve(workspaceRoot, source),
    provers: listed('provers'),
    cores: Math.ceil(positive(setting('jobs') ?? parallel, '--jobs') ?? defaults.cores),
    timeoutFactor: positive(setting('timeout-factor'), '--timeout-factor') ?? 1,
    noCache:
      isOn('skip-nx-cache') ||
      isOn('disable-nx-cache') ||
      [env.NX_SKIP_NX_CACHE, env.NX_DISABLE_NX_CACHE].includes('true'),
    rewrite: isOn('rewrite'),
    // The variable in lower case is upstream's.
    coverage: [env.NX_ADA_COVERAGE, env.coverage].includes('true') ? readCoverage({}, env) : undefined,
    flags: Object.fromEntries(flags.filter(([, values]) => values.length > 0)),
  };
}

export function storeLimitBytes(env: Environment): number | undefined {
  const mebibytes = positive(env.NX_ADA_CACHE_MIB, 'NX_ADA_CACHE_MIB');
  return mebibytes && mebibytes * 2 ** 20;
}

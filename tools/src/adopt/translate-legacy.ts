import { LEGACY_TIMEOUT, type LegacyCall } from '../suite/legacy.js';

type Arguments = Record<string, unknown>;

const AS_SWITCH: Record<string, (value: unknown) => string> = {
  prover: (value) => `--prover=${[value].flat().join(',')}`,
  vc_timeout: (value) => `--timeout=${String(value)}`,
  memlimit: (value) => `--memlimit=${String(value)}`,
  mode: (value) => `--mode=${String(value)}`,
  warnings: (value) => `--warnings=${String(value)}`,
  report: (value) => `--report=${String(value)}`,
  counterexample: (value) => `--counterexamples=${value ? 'on' : 'off'}`,
  check_counterexamples: (value) => `--check-counterexamples=${value ? 'on' : 'off'}`,
};
const AS_KEY = ['project', 'level', 'steps', 'procs', 'sparklib', 'sparklib_bodymode', 'opt', 'replay'];
/** The new baseline covers what these did. */
const DROPPED = ['no_fail', 'filter_sparklib', 'sort_output'];
const TOP_LEVEL = ['large', 'timeout', 'replay', 'session_opt'];

function switchesOf(args: Arguments): string[] {
  // Legacy passes both a level and steps, where the driver lets the level win.
  const steps = args.level !== undefined && args.steps !== undefined ? [`--steps=${JSON.stringify(args.steps)}`] : [];
  const named = Object.entries(AS_SWITCH).flatMap(([key, asSwitch]) => (key in args ? [asSwitch(args[key])] : []));
  return [...steps, ...named, ...[args.opt ?? []].flat().map(String)];
}

function effortOf(args: Arguments, switches: string[]): Arguments {
  return {
    level: args.level,
    steps: args.level === undefined ? args.steps : undefined,
    switches: switches.length > 0 ? switches : undefined,
  };
}

/** The keys that have no equivalent under `driver: proof`. */
export function obstacles({ helper, args, rest }: LegacyCall): string[] {
  const known = [...Object.keys(AS_SWITCH), ...AS_KEY, ...DROPPED];
  const keys = [...Object.keys(args), ...Object.keys(rest.session_opt ?? {})].filter((key) => !known.includes(key));
  const others = Object.keys(rest).filter(
    (key) => !TOP_LEVEL.includes(key) && !(key === 'contains_manual_proof' && !rest[key]),
  );
  return [...(helper === 'prove_all' ? [] : [helper]), ...keys, ...others];
}

/** The content of the test.yaml that proves the same thing. */
export function asProofTest({ args, rest }: LegacyCall): Arguments {
  const replay = args.replay ?? rest.replay;
  const own = switchesOf(args);
  const overrides = { ...(rest.session_opt as Arguments | undefined) };
  // The list of session_opt replaces the test's, so it must repeat it.
  const generation = switchesOf(overrides).length > 0 ? switchesOf({ ...args, ...overrides }) : [];
  return {
    driver: 'proof',
    large: rest.large,
    timeout: rest.timeout ?? LEGACY_TIMEOUT,
    jobs: args.procs,
    project: args.project,
    body_mode: args.sparklib_bodymode ?? false,
    ...effortOf(args, own),
    ...(replay === 'manifest'
      ? { manifest: 'proof/manifest', level: undefined, steps: undefined }
      : replay
        ? { replay: 'session' }
        : {}),
    session_opt:
      Object.keys(overrides).length > 0 && replay !== 'manifest' ? effortOf(overrides, generation) : undefined,
  };
}

import { attribute, generalProofSwitches, valuesLike, type Project } from '../../ada/project.js';
import { PROVER_MEMORY_MB } from '../../steps/analyse.js';
import { proversIn, valueOf } from '../../toolchain/gnatprove.js';
import type { ProofSettings } from './settings.js';

const DEFAULT_STEPS = 200;
const DEFAULT_PROVERS = ['cvc5', 'altergo', 'z3', 'colibri'];

/** What a project's `package Prove` says. */
export interface ProjectSwitches {
  /** For any of its files. */
  all: string[];
  forFile: (name: string) => string[];
}

export function projectSwitches(projects: readonly Project[]): ProjectSwitches {
  return {
    all: projects.flatMap((project) => valuesLike(project, /^prove\.(proof_)?switches/)),
    forFile: (name) =>
      projects.flatMap((project) => [
        ...generalProofSwitches(project),
        ...attribute(project, `prove.proof_switches(${name.toLowerCase()})`),
      ]),
  };
}

const sets = ({ all }: ProjectSwitches, ...names: string[]): boolean =>
  names.some((name) => valueOf(all, name) !== undefined);

/**
 * The provers to name for a file, so that they can be fitted to those that are installed. A library that names none
 * gets those `chosen` for the run, or else gnatprove's own.
 */
export function proversFor(
  file: string,
  { library, manifest, switches = [] }: ProofSettings,
  own: ProjectSwitches,
  chosen: readonly string[] | undefined,
): readonly string[] | undefined {
  if (manifest !== undefined || proversIn(switches)) return undefined;
  const forClient = sets(own, 'level', 'prover') ? undefined : DEFAULT_PROVERS;
  return proversIn(own.forFile(file)) ?? (library === undefined ? forClient : chosen);
}

/** The budget of the run decides how many cores a proof takes. */
function withoutJobs(switches: readonly string[]): string[] {
  return switches.filter((given, index) => !/^-j\d*$/.test(given) && switches[index - 1] !== '-j');
}

/**
 * Upstream's command line. It would override the project's `own` switches, so our default for a thing is left out if
 * the project sets that for any file. Each file then has the same limits whether it is proved alone or with the rest.
 */
export function proofSwitches(
  settings: ProofSettings,
  cores: number,
  own: ProjectSwitches,
  provers: readonly string[] | undefined,
): string[] {
  const { level, steps, manifest, replay, switches = [] } = settings;
  const unlessSet = (given: string, ...names: string[]): string[] => (sets(own, ...names) ? [] : [given]);
  const effort = (): string[] => {
    if (manifest !== undefined) return [`--proof-manifest-dir=${manifest}`];
    if (level !== undefined) return [`--level=${level}`];
    if (steps === undefined && sets(own, 'level', 'steps', 'timeout')) return [];
    return [`--steps=${steps ?? DEFAULT_STEPS}`, ...unlessSet('--timeout=120', 'timeout')];
  };
  return [
    ...['-k', '--quiet', '--output=oneline', '--report=fail'],
    ...unlessSet('--warnings=continue', 'warnings'),
    ...unlessSet('--mode=all', 'mode'),
    `-j${cores}`,
    ...unlessSet(`--memlimit=${PROVER_MEMORY_MB}`, 'memlimit', 'level'),
    ...(replay ? ['--replay'] : []),
    ...effort(),
    ...(provers ? [`--prover=${provers.join(',')}`] : []),
    ...withoutJobs(switches),
  ];
}

/** The scenario variables that the switches set. */
export function scenarioIn(switches: readonly string[]): Record<string, string> {
  const pairs = switches.map((given) => /^-X([^=]+)=(.*)$/s.exec(given)?.slice(1, 3));
  return Object.fromEntries(pairs.filter((pair) => pair !== undefined)) as Record<string, string>;
}

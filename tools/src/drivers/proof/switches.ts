import { attributesLike, valuesLike, type Project } from '../../ada/project.js';
import { PROVER_MEMORY_MB } from '../../steps/analyse.js';
import type { ProofSettings } from './settings.js';

const DEFAULT_STEPS = 200;
const PROVERS = '--prover=cvc5,altergo,z3,colibri';

const proversIn = (switches: readonly string[]): string[] =>
  switches
    .findLast((given) => given.startsWith('--prover='))
    ?.slice('--prover='.length)
    .split(',') ?? [];

/**
 * What the project's `package Prove` says about `files`, or about all of them. The command line names the provers
 * that are installed, and it has one list for all files: so the last switch here lists those that any file uses.
 */
export function projectSwitches(project: Project, files?: readonly string[]): string[] {
  const general = valuesLike(project, /^prove\.(switches$|proof_switches\(ada\))/);
  const forFiles = attributesLike(project, /^prove\.proof_switches\((?!ada\))/)
    .filter(([key]) => files?.some((file) => key.endsWith(`(${file.toLowerCase()})`)) ?? true)
    .map(([, switches]) => switches);
  const lists = files ? [[...general, ...forFiles.flat()]] : [general, ...forFiles];
  // Where only some files name provers, a list on the command line would force them on the others.
  const provers = proversIn(lists[0] ?? []).length > 0 ? [...new Set(lists.flatMap(proversIn))] : [];
  const others = lists.flat().filter((given) => !given.startsWith('--prover='));
  return provers.length > 0 ? [...others, `--prover=${provers.join(',')}`] : others;
}

/** The budget of the run decides how many cores a proof takes. */
function withoutJobs(switches: readonly string[]): string[] {
  return switches.filter((given, index) => !/^-j\d*$/.test(given) && switches[index - 1] !== '-j');
}

/**
 * Upstream's command line. `own` are the switches of a project that has its own idea of how it is proved:
 * the command line would override them, so our defaults for the same things are left out.
 * A library that names no prover gets those `chosen` for the run, or else gnatprove's own.
 */
export function proofSwitches(
  settings: ProofSettings,
  cores: number,
  own: readonly string[],
  chosen?: readonly string[],
): string[] {
  const { level, steps, manifest, replay, library, switches = [] } = settings;
  const sets = (...names: string[]): boolean =>
    own.some((given) => names.some((name) => given.startsWith(`--${name}=`)));
  const unlessSet = (given: string, ...names: string[]): string[] => (sets(...names) ? [] : [given]);
  const effort = (): string[] => {
    if (level !== undefined) return [`--level=${level}`];
    if (steps === undefined && sets('level', 'steps', 'timeout')) return [];
    return [`--steps=${steps ?? DEFAULT_STEPS}`, ...unlessSet('--timeout=120', 'timeout')];
  };
  const provers = (): string[] => {
    const named = sets('prover') ? proversIn(own) : library === undefined ? undefined : (chosen ?? []);
    if (!named) return unlessSet(PROVERS, 'level');
    return named.length > 0 ? [`--prover=${named.join(',')}`] : [];
  };
  return [
    ...['--no-subprojects', '-k', '--quiet', '--output=oneline', '--report=fail'],
    ...unlessSet('--warnings=continue', 'warnings'),
    ...unlessSet('--mode=all', 'mode'),
    `-j${cores}`,
    ...unlessSet(`--memlimit=${PROVER_MEMORY_MB}`, 'memlimit', 'level'),
    ...(replay ? ['--replay'] : []),
    ...(manifest === undefined ? [...effort(), ...provers()] : [`--proof-manifest-dir=${manifest}`]),
    ...withoutJobs(switches),
  ];
}

/** The scenario variables that the switches set. */
export function scenarioIn(switches: readonly string[]): Record<string, string> {
  const pairs = switches.map((given) => /^-X([^=]+)=(.*)$/s.exec(given)?.slice(1, 3));
  return Object.fromEntries(pairs.filter((pair) => pair !== undefined)) as Record<string, string>;
}

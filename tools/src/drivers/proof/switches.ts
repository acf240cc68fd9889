import { valuesLike, type Project } from '../../ada/project.js';
import { PROVER_MEMORY_MB } from '../../steps/analyse.js';
import type { ProofSettings } from './settings.js';

const DEFAULT_STEPS = 200;
const PROVERS = '--prover=cvc5,altergo,z3,colibri';

/** What the project's `package Prove` says. */
export function projectSwitches(project: Project): string[] {
  return valuesLike(project, /^prove\.(switches|proof_switches)/);
}

/** The budget of the run decides how many cores a proof takes. */
function withoutJobs(switches: readonly string[]): string[] {
  return switches.filter((given, index) => !/^-j\d*$/.test(given) && switches[index - 1] !== '-j');
}

/**
 * Upstream's command line. `own` are the switches of a project that has its own idea of how it is proved:
 * the command line would override them, so our defaults for the same things are left out.
 */
export function proofSwitches(settings: ProofSettings, cores: number, own: readonly string[]): string[] {
  const { level, steps, manifest, replay, switches = [] } = settings;
  const sets = (...names: string[]): boolean =>
    own.some((given) => names.some((name) => given.startsWith(`--${name}=`)));
  const unlessSet = (given: string, ...names: string[]): string[] => (sets(...names) ? [] : [given]);
  const effort = (): string[] => {
    if (level !== undefined) return [`--level=${level}`];
    if (steps === undefined && sets('level', 'steps', 'timeout')) return [];
    return [`--steps=${steps ?? DEFAULT_STEPS}`, ...unlessSet('--timeout=120', 'timeout')];
  };
  const provers = own.findLast((given) => given.startsWith('--prover='));
  return [
    ...['--no-subprojects', '-k', '--quiet', '--output=oneline', '--report=fail'],
    ...unlessSet('--warnings=continue', 'warnings'),
    ...unlessSet('--mode=all', 'mode'),
    `-j${cores}`,
    ...unlessSet(`--memlimit=${PROVER_MEMORY_MB}`, 'memlimit', 'level'),
    ...(replay ? ['--replay'] : []),
    ...(manifest === undefined
      ? [...effort(), ...(provers ? [provers] : unlessSet(PROVERS, 'level'))]
      : [`--proof-manifest-dir=${manifest}`]),
    ...withoutJobs(switches),
  ];
}

import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { filesOfParts, type ToolSpec } from './toolbox.js';

export interface GnatproveFacts {
  /** The installed provers, by the names that `--prover` takes. */
  provers: string[];
  /** `--version` often says only 0.0w, so releases are told apart by their Why3: 1.4 is release 12, 1.6 is 14. */
  why3Minor?: number;
}

const PROVER_PROGRAMS = ['cvc5', 'cvc4', 'z3', 'alt-ergo', 'colibri'];

/** One spelling for a prover, from its program, its `--prover` name or its name in a session. */
export function proverName(written: string): string {
  return written.toLowerCase().replace('alt-ergo', 'altergo');
}

export function readVersion(output: string): { version: string; facts: GnatproveFacts; programs: string[] } {
  const listed = [...output.matchAll(/^(.*\/[^/\n:]+): *(.*)$/gm)]
    .map(([, path = '', text = '']) => ({ path, text }))
    .filter(({ path }) => PROVER_PROGRAMS.includes(basename(path)));
  const minor = /Why3.* version 1\.(\d+)/.exec(output)?.[1];
  return {
    version: [...output.split('\n', 2), ...listed.map(({ text }) => text)].join(', '),
    facts: {
      provers: listed.map(({ path }) => proverName(basename(path))),
      why3Minor: minor === undefined ? undefined : Number(minor),
    },
    programs: listed.map(({ path }) => path),
  };
}

export const gnatprove: ToolSpec<GnatproveFacts> = {
  name: 'gnatprove',
  companions: [...PROVER_PROGRAMS, 'coqc', 'gnat2why', 'gnatwhy3'],
  install: 'run "alr install gnatprove" and put Alire\'s bin folder on PATH',
  async probe({ path, which, ask }) {
    const { version, facts, programs } = readVersion((await ask(path, '--version')) ?? '');
    if (which('coqc')) facts.provers.push('coq');
    const prefix = dirname(dirname(realpathSync(path)));
    const parts = filesOfParts(prefix, [
      'libexec/spark/bin',
      'libexec/spark/share/why3/drivers',
      'share/spark/theories',
      'share/spark/config',
    ]);
    return { version, facts, files: [...programs, ...parts] };
  },
};

/** Release 12 has only a network cache of answers. */
export function hasFileCache({ why3Minor = 0 }: GnatproveFacts): boolean {
  return why3Minor >= 5;
}

export interface FittedProvers {
  used: string[];
  leftOut: string[];
}

export function fitProvers(wanted: readonly string[], { provers: installed }: GnatproveFacts): FittedProvers {
  const known = [...PROVER_PROGRAMS.map(proverName), 'coq'];
  // An unknown name stays, for gnatprove to accept or refuse.
  const leftOut = wanted.filter((name) => known.includes(proverName(name)) && !installed.includes(proverName(name)));
  const used = wanted.flatMap((name) => {
    if (!leftOut.includes(name)) return [name];
    // Each release knows only one of the two.
    return /^cvc[45]$/.test(name) ? installed.filter((other) => other.startsWith('cvc')).slice(0, 1) : [];
  });
  return { used: [...new Set(used)], leftOut };
}

/** `--checks-as-errors` is a plain flag up to release 13, and takes a value from 14. */
export function fitSwitch(given: string, { why3Minor }: GnatproveFacts): string[] {
  const [, value] = /^--checks-as-errors(=on|=off|)$/.exec(given) ?? [];
  if (value === undefined || why3Minor === undefined) return [given];
  if (why3Minor >= 6) return [`--checks-as-errors${value || '=on'}`];
  return value === '=off' ? [] : ['--checks-as-errors'];
}

/** The switch that gnatprove refused, if that is why it stopped. */
export function refusedSwitch(output: string): string | undefined {
  return /unrecognized option '([^']+)'/.exec(output)?.[1];
}

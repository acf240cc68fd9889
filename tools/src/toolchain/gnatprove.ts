import { mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { remember } from '../files/memo.js';
import { remove, writeFile } from '../files/write.js';
import { runProcess, type Environment } from '../process/run-process.js';
import { filesOfParts } from './probing.js';
import { PROBE_TIMEOUT_SECONDS, type Tool, type ToolSpec } from './toolbox.js';

export interface GnatproveFacts {
  /** The installed provers, by the names that `--prover` takes. */
  provers: string[];
  /** `--version` often says only 0.0w, so releases are told apart by their Why3: 1.4 is release 12, 1.6 is 14. */
  why3Minor?: number;
}

const PROVER_PROGRAMS = ['cvc5', 'cvc4', 'z3', 'alt-ergo', 'colibri'];
const HELPERS = ['spark_report', 'spark_memcached_wrapper', 'spark_semaphore_wrapper'];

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
  companions: [...PROVER_PROGRAMS, 'coqc', 'gnat2why', 'gnatwhy3', ...HELPERS],
  install: 'run "alr install gnatprove" and put Alire\'s bin folder on PATH',
  async probe({ path, which, ask }) {
    const { version, facts, programs } = readVersion((await ask(path, '--version')) ?? '');
    if (which('coqc')) facts.provers.push('coq');
    const prefix = dirname(dirname(realpathSync(path)));
    // libexec holds Why3 with its theories and plugins, the provers, and in a packaged release a compiler.
    const parts = filesOfParts(prefix, ['libexec/spark', 'share/spark']);
    return { version, facts, files: [...programs, ...parts] };
  },
};

/** Whether we know how this release calls gnatwhy3, and what it hands over: releases 14 to 16. */
export function hasKnownCalls({ why3Minor = 0 }: GnatproveFacts): boolean {
  return why3Minor >= 6 && why3Minor <= 8;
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
    return /^cvc[45]$/i.test(name) ? installed.filter((other) => other.startsWith('cvc')).slice(0, 1) : [];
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

/**
 * The switches with which gnatprove proves only the files that follow, but generates the contracts of all that they
 * import. From release 16 `--no-subprojects` does not: it takes an imported subprogram to have no effects. `-u` does,
 * but adds warnings about its files, which earlier releases cannot turn off.
 */
export function onlyTheseFiles({ why3Minor = Infinity }: GnatproveFacts): string[] {
  return why3Minor < 8 ? ['--no-subprojects'] : ['-A', 'generic-not-analyzed', '-A', 'unit-not-spark', '-u'];
}

/** The value that the last `--name` among the switches has. */
export function valueOf(switches: readonly string[], name: string): string | undefined {
  const at = switches.findLastIndex((given) => given === `--${name}` || given.startsWith(`--${name}=`));
  return switches[at] === `--${name}` ? switches[at + 1] : switches[at]?.slice(`--${name}=`.length);
}

export const proversIn = (switches: readonly string[]): string[] | undefined => valueOf(switches, 'prover')?.split(',');

/** The switch that gnatprove refused, if that is why it stopped. */
export function refusedSwitch(output: string): string | undefined {
  return /(?:unrecognized option '|No parameter given to switch |wrong argument .*?for )(-[^\s',]+)/.exec(output)?.[1];
}

const trials = new Map<string, Promise<string | undefined>>();

/** The first of these switches that gnatprove refuses, as a trial on a project with nothing in it shows. */
export function refusedAmong(
  switches: readonly string[],
  { path }: Tool,
  env: Environment,
): Promise<string | undefined> {
  // The others may name files, or write to them.
  const tried = [...new Set(switches)].filter((given) => /^--[\w-]+(=[\w,]*)?$/.test(given));
  return remember(trials, [path, ...tried].join(' '), async () => {
    if (tried.length === 0) return undefined;
    const cwd = mkdtempSync(join(tmpdir(), 'nx-ada-probe-'));
    try {
      writeFile(join(cwd, 'trial.gpr'), 'project Trial is end Trial;');
      writeFile(join(cwd, 'trial.ads'), 'package Trial is end Trial;');
      const args = ['-P', 'trial.gpr', ...tried];
      const { output } = await runProcess({ program: path, args, cwd, env, timeoutSeconds: PROBE_TIMEOUT_SECONDS });
      return refusedSwitch(output.toString());
    } finally {
      remove(cwd);
    }
  });
}

/** Whether the output of a gnatprove that failed says that the code does not compile. */
export function failedToCompile(output: string): boolean {
  return /^gpr\w+: .* failed$|^gnatprove: error during generation of/m.test(output);
}

import { mkdtempSync, realpathSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { hasCode, TestError } from '../errors.js';
import { digestOfJson } from '../files/digest.js';
import { FileDigests } from '../files/file-digests.js';
import { changeStampOf, readInput } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { codeDigest } from '../files/own-code.js';
import { readJsonIfSound, statIfPresent } from '../files/read.js';
import { remove, writeAtomically } from '../files/write.js';
import { Observation } from '../observe/observation.js';
import { World } from '../observe/world.js';
import { runProcess, succeeded, type Environment } from '../process/run-process.js';
import type { DeclaredEnvironment } from './environment.js';
import { variablesNamedIn } from './named-variables.js';

export const PROBE_TIMEOUT_SECONDS = 120;
const MAX_SCRIPT_BYTES = 2 ** 16;

export interface Prober {
  /** The tool's own program. */
  path: string;
  which: (name: string) => string | undefined;
  /** The output of a program, or undefined if it failed. */
  ask: (program: string, ...args: string[]) => Promise<string | undefined>;
  /** The same, but faster, as what the program reads is not observed. */
  askUnobserved: Prober['ask'];
}

export interface Probe<Facts> {
  /** Must hold no path. */
  version: string;
  /** Must survive JSON. */
  facts: Facts;
  /** More files that decide what the tool does. Absent ones are passed over. */
  files: string[];
}

export interface ToolSpec<Facts = unknown> {
  /** The program to find on PATH, and the tool's discriminant. */
  name: string;
  /** The program, where one is asked several questions, each under a name of its own. */
  program?: string;
  /** Other programs that it takes from PATH. */
  companions: readonly string[];
  /** Completes "To get it, ...". */
  install: string;
  probe: (prober: Prober) => Promise<Probe<Facts>>;
}

export interface Tool<Facts = unknown> {
  name: string;
  path: string;
  version: string;
  facts: Facts;
  /** Of the content of everything that makes up the tool. */
  digest: string;
  files: ReadonlyMap<string, Hashed>;
  /** The caller's variables that those of its programs which are scripts name. */
  variables: Environment;
}

interface Hashed {
  stamp: string;
  digest: string;
}

interface KnownProbe {
  fingerprint: string;
  probe: Probe<unknown>;
  /** What the tool read while it answered. A shim may start another release tomorrow. */
  reads: [label: string, state: string][];
}

interface ToolboxOptions {
  /** Where what it learns is kept. With `relearn`, what the file holds is not trusted. */
  stateFile?: string;
  relearn?: boolean;
  /** Relative folders on PATH start at its root. */
  world?: World;
  /** Has the variables that a script may ask for, beside those that every process gets. */
  declared?: DeclaredEnvironment;
}

/** Finds, identifies and questions tools. What it learns is kept until something that they read changes. */
export class Toolbox {
  private readonly paths = new Map<string, string | undefined>();
  private readonly tools = new Map<string, Promise<Tool | undefined>>();
  private readonly known: Record<string, KnownProbe | undefined>;
  private readonly world: World;

  constructor(
    readonly env: Environment,
    private readonly options: ToolboxOptions = {},
  ) {
    const { stateFile, relearn, world } = options;
    this.known = { ...(stateFile === undefined || relearn ? {} : (readJsonIfSound(stateFile) as object | undefined)) };
    this.world = world ?? new World(resolve(), env, new FileDigests());
  }

  readonly which = (name: string): string | undefined =>
    remember(this.paths, name, () =>
      (this.env.PATH ?? '')
        .split(delimiter)
        .map((folder) => resolve(this.world.root, folder, name))
        .find(isProgram),
    );

  find<Facts>(spec: ToolSpec<Facts>): Promise<Tool<Facts> | undefined> {
    return remember(this.tools, spec.name, () => this.identify(spec)) as Promise<Tool<Facts> | undefined>;
  }

  async require<Facts>(spec: ToolSpec<Facts>): Promise<Tool<Facts>> {
    const tool = await this.find(spec);
    if (!tool) throw new TestError(`${spec.name} is not on PATH. To get it, ${spec.install}.`);
    return tool;
  }

  private async identify(spec: ToolSpec): Promise<Tool | undefined> {
    const path = this.which(spec.program ?? spec.name);
    if (!path) return undefined;
    const paths = [path, ...spec.companions.flatMap((name) => this.which(name) ?? [])];
    const variables = this.options.declared?.named(paths.flatMap(variablesOfScript)) ?? {};
    const own = Object.entries(variables).filter(([name]) => !(name in this.env));
    const probing = this.probe(spec, path, paths, { ...this.env, ...variables });
    // They are hashed while the tool answers.
    const programs = this.hashAll(paths);
    const { version, facts, files } = await probing;
    const all = [...programs, ...this.hashAll(files)];
    this.world.digests.save();
    const digest = digestOfJson([
      version,
      all.map(([file, hashed]) => [basename(file), hashed.digest]),
      this.world.portable(JSON.stringify(own)),
    ]);
    return { name: spec.name, path, version, facts, digest, files: new Map(all), variables: Object.fromEntries(own) };
  }

  private async probe(
    spec: ToolSpec,
    path: string,
    programs: readonly string[],
    env: Environment,
  ): Promise<Probe<unknown>> {
    const { world, known, options } = this;
    const searchPath = env.PATH ?? '';
    const fingerprint = digestOfJson([
      programs.map((each) => [each, changeStampOf(statSync(each))]),
      { ...env, TMPDIR: undefined },
      codeDigest(),
    ]);
    const last = known[spec.name];
    if (last?.fingerprint === fingerprint && world.changedAmong(new Map(last.reads), searchPath).length === 0)
      return last.probe;
    const folder = realpathSync(mkdtempSync(join(tmpdir(), 'nx-ada-probe-')));
    try {
      const observation = new Observation({ world, ownFolders: [folder], searchPath, spellsOut: () => true });
      const ask: Prober['ask'] = (program, ...args) =>
        answerOf(program, args, folder, { ...env, TMPDIR: folder }, observation);
      const probe = await spec.probe({ path, which: this.which, ask, askUnobserved: this.ask });
      known[spec.name] =
        observation.doubt === undefined ? { fingerprint, probe, reads: [...observation.reads] } : undefined;
      if (options.stateFile !== undefined) writeAtomically(options.stateFile, JSON.stringify(known));
      return probe;
    } finally {
      remove(folder);
    }
  }

  /** The output of a program, or undefined if it failed. */
  readonly ask = (program: string, ...args: string[]): Promise<string | undefined> =>
    answerOf(program, args, tmpdir(), this.env);

  private hashAll(paths: readonly string[]): Map<string, Hashed> {
    const all = new Map<string, Hashed>();
    for (const path of paths) {
      const stats = statIfPresent(path);
      if (stats?.isFile()) all.set(path, { stamp: changeStampOf(stats), digest: this.world.digests.of(path, stats) });
    }
    return all;
  }
}

async function answerOf(
  program: string,
  args: readonly string[],
  cwd: string,
  env: Environment,
  observation?: Observation,
): Promise<string | undefined> {
  const ending = await runProcess({
    program,
    args,
    cwd,
    env,
    timeoutSeconds: PROBE_TIMEOUT_SECONDS,
    watch: observation?.watch,
  });
  observation?.take(ending.events, true);
  if (ending.stopped === 'hindered') return answerOf(program, args, cwd, env);
  return succeeded(ending) ? ending.output.toString() : undefined;
}

function variablesOfScript(path: string): string[] {
  return statSync(path).size > MAX_SCRIPT_BYTES ? [] : variablesNamedIn(readInput(path));
}

function isProgram(path: string): boolean {
  try {
    const stats = statIfPresent(path);
    return stats !== undefined && stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch (error) {
    if (hasCode(error, 'EACCES')) return false;
    throw error;
  }
}

/** A file of the tool that is no longer the one that was hashed. */
export function changedFileOf(tool: Tool): string | undefined {
  for (const [path, { stamp, digest }] of tool.files) {
    const stats = statIfPresent(path);
    // A new hard link changes the stamp too.
    if (!stats || (changeStampOf(stats) !== stamp && new FileDigests().of(path, stats) !== digest)) return path;
  }
  return undefined;
}

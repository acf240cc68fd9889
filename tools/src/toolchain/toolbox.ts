import { createHash } from 'node:crypto';
import { createReadStream, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join, resolve } from 'node:path';
import { hasCode, TestError } from '../errors.js';
import { digestOfJson } from '../files/digest.js';
import { changeStampOf } from '../files/input-file.js';
import { remember } from '../files/memo.js';
import { readIfPresent, readJsonIfSound, statIfPresent } from '../files/read.js';
import { filesUnder } from '../files/walk.js';
import { remove, writeAtomically } from '../files/write.js';
import { runProcess, succeeded, type Environment } from '../process/run-process.js';
import { TOOL_VARIABLES } from './environment.js';

export const PROBE_TIMEOUT_SECONDS = 120;

export interface Prober {
  /** The tool's own program. */
  path: string;
  which: (name: string) => string | undefined;
  /** The output of a program, or undefined if it failed. */
  ask: (program: string, ...args: string[]) => Promise<string | undefined>;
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
  stamps: ReadonlyMap<string, string>;
}

interface Hashed {
  stamp: string;
  digest: string;
  isScript: boolean;
}

interface Known {
  files: Record<string, Hashed | undefined>;
  probes: Record<string, { fingerprint: string; probe: Probe<unknown> } | undefined>;
}

/** Finds, identifies and questions tools. What it learns is kept until one of their files changes. */
export class Toolbox {
  private readonly paths = new Map<string, string | undefined>();
  private readonly tools = new Map<string, Promise<Tool | undefined>>();
  private readonly known: Known;
  private learnt = false;

  /** With `relearn`, what `stateFile` holds is not trusted. Relative folders on PATH start at `cwd`. */
  constructor(
    readonly env: Environment,
    private readonly stateFile: string,
    relearn: boolean,
    private readonly cwd = '.',
  ) {
    this.known = {
      files: {},
      probes: {},
      ...(relearn ? {} : (readJsonIfSound(stateFile) as Partial<Known> | undefined)),
    };
  }

  readonly which = (name: string): string | undefined =>
    remember(this.paths, name, () =>
      (this.env.PATH ?? '')
        .split(delimiter)
        .map((folder) => resolve(this.cwd, folder, name))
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
    const path = this.which(spec.name);
    if (!path) return undefined;
    const programs = await this.hashAll([path, ...spec.companions.flatMap((name) => this.which(name) ?? [])]);
    const variables = ['PATH', ...TOOL_VARIABLES].map((name) => this.env[name]);
    const fingerprint = digestOfJson([[...programs], variables, spec.probe.toString()]);
    let known = this.known.probes[spec.name];
    // A script can start any program, so it is asked every time.
    if (known?.fingerprint !== fingerprint || [...programs.values()].some(({ isScript }) => isScript)) {
      known = { fingerprint, probe: await spec.probe({ path, which: this.which, ask: this.ask }) };
      this.known.probes[spec.name] = known;
      this.learnt = true;
    }
    const { version, facts, files } = known.probe;
    const all = [...programs, ...(await this.hashAll(files))];
    if (this.learnt) writeAtomically(this.stateFile, JSON.stringify(this.known));
    this.learnt = false;
    const digest = digestOfJson([version, all.map(([file, hashed]) => [basename(file), hashed.digest])]);
    return {
      name: spec.name,
      path,
      version,
      facts,
      digest,
      stamps: new Map(all.map(([file, { stamp }]) => [file, stamp])),
    };
  }

  /** The output of a program, or undefined if it failed. */
  readonly ask = async (program: string, ...args: string[]): Promise<string | undefined> => {
    const ending = await runProcess({
      program,
      args,
      cwd: tmpdir(),
      env: this.env,
      timeoutSeconds: PROBE_TIMEOUT_SECONDS,
    });
    return succeeded(ending) ? ending.output.toString() : undefined;
  };

  private async hashAll(paths: readonly string[]): Promise<Map<string, Hashed>> {
    const all = new Map<string, Hashed>();
    for (const path of paths) {
      const stats = statIfPresent(path);
      if (!stats?.isFile()) continue;
      let hashed = this.known.files[path];
      if (hashed?.stamp !== changeStampOf(stats)) {
        hashed = this.known.files[path] = { stamp: changeStampOf(stats), ...(await hashFile(path)) };
        this.learnt = true;
      }
      all.set(path, hashed);
    }
    return all;
  }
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

async function hashFile(path: string): Promise<Omit<Hashed, 'stamp'>> {
  const hash = createHash('sha256');
  let isScript: boolean | undefined;
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 }) as AsyncIterable<Buffer>) {
    isScript ??= chunk.toString('latin1', 0, 2) === '#!';
    hash.update(chunk);
  }
  return { digest: hash.digest('hex'), isScript: isScript ?? false };
}

/** A file of the tool that is no longer the one that was hashed. */
export function changedFileOf(tool: Tool): string | undefined {
  for (const [path, stamp] of tool.stamps) {
    const stats = statIfPresent(path);
    if (!stats || changeStampOf(stats) !== stamp) return path;
  }
  return undefined;
}

/** A tool that is one program and answers `--version`. */
export function simpleTool(name: string, install: string): ToolSpec<null> {
  return {
    name,
    companions: [],
    install,
    probe: async ({ path, ask }) => ({ version: firstLine(await ask(path, '--version')), facts: null, files: [] }),
  };
}

export function firstLine(output: string | undefined): string {
  return output?.split('\n', 1)[0]?.trim() ?? '';
}

/** For a tool that gives its answer only as a file. */
export async function fileWrittenBy(write: (file: string) => Promise<unknown>): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'nx-ada-probe-'));
  try {
    await write(join(folder, 'answer'));
    return readIfPresent(join(folder, 'answer'))?.toString();
  } finally {
    remove(folder);
  }
}

/** Every file under those of these folders of an installation that exist. */
export function filesOfParts(prefix: string, parts: readonly string[]): string[] {
  return parts.flatMap((part) => filesUnder(join(prefix, part)).map((file) => join(prefix, part, file)));
}

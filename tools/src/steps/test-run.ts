import { basename, join } from 'node:path';
import type { Project } from '../ada/project.js';
import { textOfBytes } from '../baseline/bytes.js';
import type { ProposedBaseline } from '../baseline/compare.js';
import type { Store } from '../cache/store.js';
import { TestError, TestFailure } from '../errors.js';
import { writeFile } from '../files/write.js';
import { WORKING_DIR } from '../projects/project-tree.js';
import type { SourceTree } from '../projects/source-tree.js';
import { shellLine } from '../process/quote.js';
import {
  MAX_OUTPUT_MIB,
  runProcess,
  startConversation,
  type Command,
  type Conversation,
  type Ending,
  type Environment,
} from '../process/run-process.js';
import type { Observation } from '../observe/observation.js';
import type { BorrowCore } from '../process/scheduler.js';
import type { Findings } from '../report/result.js';
import type { RunOptions } from '../suite/run-options.js';
import type { TestCase } from '../suite/test-case.js';
import { faultIn } from '../toolchain/faults.js';
import type { Toolbox } from '../toolchain/toolbox.js';
import type { SharedWork } from './shared-work.js';
import { TestProcesses, type ProcessSetting } from './test-processes.js';

const FROM_OUTSIDE = ['SIGKILL', 'SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGXCPU', 'SIGXFSZ'];
const MACHINE_FAULT =
  /No space left on device|(Killed|Terminated|Interrupt) signal terminated program|error while loading shared libraries: [^:]+/;
const MAX_LOGGED_LINE = 4000;

export interface TestSetting extends ProcessSetting {
  test: TestCase;
  options: RunOptions;
  flags: Record<string, string[] | undefined>;
  tree: SourceTree | undefined;
  tools: Toolbox;
  store: Store;
  shared: SharedWork;
  /** A digest of nx-ada, the tools and their environment, for the keys of shared work. */
  toolchainKey: string;
  cores: number;
  borrowCore: BorrowCore;
  /** Set when the test's unit has been proved together with others. */
  joint: { handOver: (run: TestRun) => string | undefined } | undefined;
  /** Ends its processes, as if they were killed from outside. */
  signal?: AbortSignal | undefined;
  /** For each process. */
  timeoutSeconds: number;
  /** Shown on a terminal while the test runs. */
  progress: (text: string) => void;
}

export interface ExecOptions {
  input?: string | Uint8Array;
  env?: Environment;
  cwd?: string;
  timeoutSeconds?: number;
  /** Do not fail the test for a non-zero status or a crash. */
  anyStatus?: boolean;
  /** It is a tool that runs the user's code, such as a shell. A program in the test's copy need not say so. */
  runsOwnCode?: boolean;
}

export interface BuildOptions {
  /** More arguments for gprbuild. */
  args?: string[];
  /** They have no bearing on which objects are shared. */
  linkerArgs?: string[];
  env?: Environment;
  cores?: number;
  /** `quiet` shares only the units that compile with no message. `none` is for objects that hold their own path. */
  sharing?: 'all' | 'quiet' | 'none';
  /** Set if nothing has generated or changed a source in the working directory, so that its units can be kept too. */
  isAsStaged?: boolean;
}

/** Stands between a driver and its builds and processes, in a run that measures coverage. */
export interface Instrumenter {
  build: (root: Project, options: BuildOptions) => Promise<Ending>;
  environment: (base: Environment) => Environment;
}

/** One execution of one test: where it is staged, how it starts processes, and what it has found. */
export class TestRun {
  readonly findings: Findings = { counts: {}, notes: [] };
  /** Data too large for the result, kept and cached with it. Must survive JSON and hold no absolute path. */
  readonly attachments: Record<string, unknown> = {};
  /** Steps that change the user's files. They run only once the inputs are known not to have changed. */
  readonly updates: (() => Promise<void>)[] = [];
  /** The seconds that its processes took, by the name of the program. */
  readonly spent: Record<string, number> = {};
  /** Each subprogram that gnatprove had proved, with the source of its unit. */
  readonly gnatwhy3Calls = new Map<string, { source: string; isReused: boolean }>();
  /** Its share of work that was done before it started. */
  earlierSeconds = 0;
  repeatable = true;
  /** Why this run's output must not become a baseline or a session. */
  unfitToRecord?: string | undefined;
  /** A baseline that would hold the code to more than the one that it has just met. */
  stricterBaseline?: ProposedBaseline;
  /** Set when a tool has missed files that the user has. The test then starts again, with this tree staged. */
  widerTree?: SourceTree;
  instrumenter?: Instrumenter;
  /** How many of the test's own programs have exited by themselves. */
  programsRun = 0;
  private readonly logged: string[] = [];
  private readonly processes: TestProcesses;
  private readonly unfinished = new Set<Conversation>();

  constructor(readonly setting: TestSetting) {
    this.processes = new TestProcesses(setting);
  }

  /** What the test has read beyond its key. */
  get observed(): Observation {
    return this.setting.observed;
  }

  get workDir(): string {
    return this.setting.stage.workDir;
  }

  /** The projects and library files of a test whose driver needs Ada. */
  get tree(): SourceTree {
    if (!this.setting.tree) throw new Error('The driver declared no Ada project in its needs.');
    return this.setting.tree;
  }

  get log(): string {
    return this.logged.join('\n');
  }

  /** Writes a source that follows from the test's inputs into the working directory. */
  generate(path: string, content: string): void {
    writeFile(join(this.workDir, path), content);
  }

  /** Has the summary say something, once. */
  note(text: string): void {
    if (!this.findings.notes.includes(text)) this.findings.notes.push(text);
  }

  addToLog(text: string): void {
    const keep = this.setting.options.truncateLogs;
    let lines = this.mask(text).trimEnd().split('\n');
    if (keep > 0 && lines.length > 2 * keep) {
      lines = [...lines.slice(0, keep), `... ${lines.length - 2 * keep} lines left out ...`, ...lines.slice(-keep)];
    }
    this.logged.push(lines.map((line) => (keep > 0 ? line.slice(0, MAX_LOGGED_LINE) : line)).join('\n'));
  }

  /** Takes out the paths that differ from run to run. */
  mask(text: string): string {
    const { stage, tempFolder } = this.setting;
    return text
      .replaceAll(stage.roots[1], '<libraries>')
      .replaceAll(stage.workDir, WORKING_DIR)
      .replaceAll(stage.roots[0], '<libraries>')
      .replaceAll(this.processes.ownTemp ?? tempFolder, '<temp>')
      .replaceAll(tempFolder, '<temp>');
  }

  /** Output that will be compared. Bytes that are not UTF-8 stay distinct. */
  text({ output }: Ending): string {
    return this.mask(textOfBytes(output));
  }

  /** Runs a process in the working directory and logs it. Unless it exits with 0, the test ends here. */
  async exec(program: string, args: readonly string[], options: ExecOptions = {}): Promise<Ending> {
    const command = this.command(program, args, options);
    const ending = await runProcess(command);
    this.judge(command, ending, options.anyStatus);
    return ending;
  }

  /** Starts a process to talk to. `finish` waits for its end, then logs and judges it as `exec` does. */
  converse(
    program: string,
    args: readonly string[],
    options: ExecOptions = {},
  ): Conversation & { finish: () => Promise<Ending> } {
    const command = this.command(program, args, options);
    const conversation = startConversation(command);
    this.unfinished.add(conversation);
    const finish = async (): Promise<Ending> => {
      const ending = await conversation.ending;
      this.unfinished.delete(conversation);
      this.judge(command, ending, options.anyStatus);
      return ending;
    };
    return { ...conversation, finish };
  }

  /** Ends the test with ERROR if a process failed for want of space or of a shared library, or by a kill. */
  refuseMachineFault({ exitCode, output }: Ending): void {
    const [fault] = (exitCode !== 0 && MACHINE_FAULT.exec(output.toString())) || [];
    if (fault) throw new TestError(`The machine failed the test: ${fault}.`);
  }

  /** Ends the test for a process that `anyStatus` let through, unless it succeeded. */
  requireSuccess(ending: Ending): void {
    if (ending.exitCode === 0) return;
    this.refuseMachineFault(ending);
    throw new TestFailure('non-zero status code');
  }

  /** Ends the test with ERROR if a tool failed for a reason that is not in the code. */
  refuseToolFault(ending: Ending): void {
    const { exitCode, signal, output } = ending;
    if (exitCode === 0) return;
    this.refuseMachineFault(ending);
    const fault = signal ? `A tool crashed, with ${signal}.` : faultIn(output.toString());
    if (fault !== undefined) throw new TestError(fault);
  }

  /** A driver that gave up half way may have left a process, whose reads count all the same. */
  async close(): Promise<void> {
    for (const conversation of this.unfinished) {
      conversation.stop();
      this.observed.take((await conversation.ending).events, false);
    }
    this.processes.close();
  }

  private isTool(program: string): boolean {
    return !program.startsWith(this.setting.stage.roots[0]);
  }

  private command(program: string, args: readonly string[], options: ExecOptions): Command {
    const { input, env, cwd, timeoutSeconds, runsOwnCode = !this.isTool(program) } = options;
    const base = { ...this.processes.environment(runsOwnCode), PWD: cwd ?? this.workDir, ...env };
    return {
      program,
      args,
      input,
      cwd: cwd ?? this.workDir,
      env: this.instrumenter?.environment(base) ?? base,
      timeoutSeconds: timeoutSeconds ?? this.setting.timeoutSeconds,
      isOwnCode: runsOwnCode,
      watch: this.observed.watch,
      signal: this.setting.signal,
    };
  }

  private judge(command: Command, ending: Ending, anyStatus = false): void {
    const { program, args, timeoutSeconds } = command;
    const { exitCode, signal, stopped, output } = ending;
    const name = basename(program);
    this.spent[name] = (this.spent[name] ?? 0) + ending.seconds;
    this.addToLog(
      `$ ${shellLine([program.startsWith(`${this.workDir}/`) ? `.${program.slice(this.workDir.length)}` : name, ...args])}`,
    );
    if (output.length > 0) this.addToLog(output.toString());
    if (exitCode !== 0 || stopped) this.addToLog(`[${stopped ?? signal ?? `exit status ${exitCode ?? ''}`}]`);
    this.processes.review(command, ending);
    const isTool = this.isTool(program);
    if (exitCode !== null && !stopped && !isTool) this.programsRun++;
    if (stopped === 'asked') return;
    if (stopped) this.repeatable = false;
    if (stopped === 'killed') throw new TestError(`${name} was killed from outside.`);
    if (stopped === 'timeout') {
      (this.findings.timedOut ??= []).push(name);
      throw new TestFailure(`timeout: ${name} ran for more than ${timeoutSeconds ?? 0} s`);
    }
    if (stopped === 'flood') throw new TestFailure(`${name} printed more than the limit of ${MAX_OUTPUT_MIB} MiB`);
    if (stopped === 'unstarted') {
      const message = `${name} could not be started: ${this.mask(output.toString())}`;
      throw isTool ? new TestError(message) : new TestFailure(message);
    }
    if (signal && FROM_OUTSIDE.includes(signal)) throw new TestError(`${name} was killed from outside, by ${signal}.`);
    if (anyStatus) return;
    if (isTool) this.refuseToolFault(ending);
    this.requireSuccess(ending);
  }
}
